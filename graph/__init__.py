"""Link matrices over a lexicon, and searches through them."""
