"""Closed-class words, which say nothing of what a description is about. The lists are model-written."""

from functools import cache

from revdict.preprocessing.text import fold

# Function words of English that an encoder can make a description of, as in "again and again".
_TELLING = """above after again against always before behind below beneath between beyond enough everybody
    everyone everything few fewer inside least less many more most much near never nobody none nothing often
    only outside same several underneath without"""
TELLING = frozenset(_TELLING.split())

_LISTS = {
    "en": """a an the this that these those some any each every either neither no all both another other
        others such much many more most less least few fewer several enough own same
        i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
        she her hers herself it its itself they them their theirs themselves one ones oneself
        someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
        who whom whose which what whoever whatever whichever when where why how whenever wherever whereby
        be am is are was were been being have has had having do does did doing done
        can cannot could may might must shall should will would ought
        about above across after against along amid among amongst around as at before behind below beneath
        beside besides between beyond by despite down during except for from in inside into near of off on
        onto out outside over per since than through throughout till to toward towards under underneath
        until unto up upon via with within without
        and but or nor so yet if because although though unless whereas whether while
        not also again already always ever never often only just even quite rather too very then there here
        thus hence however therefore else etc eg ie e g
        s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn""",
    "fr": """le la les l un une des du de d au aux ce cet cette ces c ça ceci cela celui celle ceux celles
        mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs chaque tout toute tous toutes quelque
        quelques quelqu certain certains certaines autre autres même mêmes tel telle tels telles
        je j me m moi tu te t toi il elle on nous vous ils elles se s soi lui eux y en
        qui que qu quoi dont où lequel laquelle lesquels lesquelles quel quelle quels quelles
        être suis es est sommes êtes sont était étaient soit avoir ai as a avons avez ont avait ayant
        à après avant avec chez contre dans depuis dès entre envers jusqu jusque par parmi pendant pour sans
        selon sous sur vers et ou mais donc ni car si comme quand lorsque lorsqu puisque puisqu parce
        ne n pas plus moins très trop aussi ainsi alors ici là etc""",
    "es": """el la los las lo un una unos unas al del este esta estos estas esto ese esa esos esas eso aquel
        aquella aquello aquellos aquellas mi mis tu tus su sus nuestro nuestra nuestros nuestras cada todo
        toda todos todas otro otra otros otras algún alguno alguna algunos algunas algo alguien mismo misma
        yo me tú te ti él ella ello ellos ellas nosotros nos vosotros os usted ustedes se sí le les uno
        que quien quienes cual cuales cuyo cuya donde cuando como cuanto
        ser soy eres es somos son era eran fue sido sea estar estás están haber he has ha han hay había
        a ante con contra de desde durante en entre hacia hasta mediante para por según sin sobre tras
        y e o u ni pero sino porque pues aunque mientras no muy más menos tan también ya así aquí allí etc""",
    "it": """il lo la i gli le l un uno una di d a ad da in con su per tra fra del dello della dei degli delle
        dell al allo alla ai agli alle all dal dallo dalla dai dagli dalle dall nel nello nella nei negli
        nelle nell sul sullo sulla sui sugli sulle sull col questo questa questi queste quest quel quello
        quella quelli quelle quell ciò mio mia tuo tua suo sua suoi sue nostro vostro loro ogni tutto tutta
        tutti tutte altro altra altri altre qualche qualcosa qualcuno stesso stessa
        io mi me m tu ti te t lui lei egli esso essa essi noi ci c voi vi si s se ne che chi cui quale quali
        dove quando come essere sono sei è siamo era erano sia avere ho hai ha hanno
        e ed o od ma perché anche non più meno molto così già qui senza verso contro durante ecc""",
    "ru": """я меня мне мной ты тебя тебе он его ему им нём него нему ним она её ей неё ней оно мы нас нам вы
        вас вам они их них ими ними себя себе собой свой своя своё свои своего своей своих мой твой наш ваш
        этот эта это эти этого этой этих этом тот та то те того той тех том тем такой весь вся всё всего всех
        кто кого кому кем ком что чего чему чем чей какой какая какое какие какого каких каком каким
        который которая которое которые которого которой которых котором которым которую либо нибудь
        где куда когда как быть был была было были будет
        в во на с со к ко у о об обо от до из за по под над при про для без через между перед около после
        и а но или да ни если чтобы потому также тоже не же ли бы только очень более менее уже ещё так там
        здесь т п д др""",
}
LANGUAGES = tuple(_LISTS)


@cache
def function_words(lang: str) -> frozenset[str]:
    """The folded function words of `lang`. A language without a list has none; rarity weights stand in."""
    return frozenset(fold(_LISTS.get(lang, "")).split())
