// Draws answers: the list of words, the reasons for one, and methods side by side.

import { $, ask, copy, element } from "./shared.js";

/** `search` holds the request's parameters and the dictionary's language. */
export function wordList(matches, search) {
  const reasons = once(() => ask("search", { ...search.parameters, explain: true }));
  return element("ol", { className: "cards" }, ...matches.map((match) => card(match, search.lang, reasons)));
}

function card(match, lang, reasons) {
  const item = $("#card").content.firstElementChild.cloneNode(true);
  const [word, say, why] = [".word", ".say", ".why"].map((selector) => $(selector, item));
  copying(Object.assign(word, { lang }), match.word);
  Object.assign($(".definition", item), { lang, textContent: match.definition });
  $(".pos", item).textContent = match.pos;

  // Other voices send their text to the browser's maker.
  const voice = window.speechSynthesis?.getVoices().find((v) => v.localService && v.lang.startsWith(lang));
  Object.assign(say, { hidden: !voice, ariaLabel: `Say it: ${match.word}` });
  say.onclick = () => {
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(match.word), { voice, rate: 0.85 }));
  };

  why.ariaLabel = `Why this word? ${match.word}`;
  why.onclick = async () => {
    const isOpen = () => why.ariaExpanded === "true";
    why.ariaExpanded = !isOpen();
    const answer = isOpen() && (await reasons());
    $(".reasons", item).replaceChildren(...(isOpen() && answer ? explanation(match.word, answer, lang) : []));
  };
  return item;
}

function copying(button, word) {
  return Object.assign(button, { textContent: word, title: "Copy", onclick: () => copy(word, `Copied “${word}”`) });
}

/** Asks at most once, unless that fails. */
function once(request) {
  let pending;
  return async () => {
    const answer = await (pending ??= request());
    if (answer.error) pending = null;
    return answer;
  };
}

function explanation(word, answer, lang) {
  const found = answer.matches?.find((match) => match.word === word)?.explanation;
  if (!found) return [element("p", {}, answer.error ?? "The dictionary has changed. Search again.")];
  const parts = found.paths.length
    ? [element("p", {}, "Each word helps to define the next, starting from yours."), drawing(found.paths, word, lang)]
    : [element("p", {}, "It fits what you gave as a whole. No short chain of definitions leads to it.")];
  if (found.synonyms.length) {
    parts.push(element("p", {}, "Same meaning: ", element("b", { lang }, found.synonyms.join(", "))));
  }
  return parts;
}

/** A row for each path. The rows join in one line, which ends at the word. */
function drawing(paths, word, lang) {
  const node = (text, kind) => element("span", { className: `node ${kind}`, lang }, text);
  const rows = paths.map((path) => {
    const steps = path.slice(0, -1).flatMap((text, i) => [
      node(text, i ? "between" : "yours"),
      element("span", { className: i < path.length - 2 ? "arrow" : "joint" }),
    ]);
    return element("div", { className: "path" }, ...steps);
  });
  const spoken = paths.map((path) => path.join(" leads to ")).join(". ");
  const goal = element("div", { className: "goal" }, node(word, "found"));
  return element("div", { className: "graph", role: "img", ariaLabel: spoken }, ...rows, goal);
}

/** `answers` maps each method to its answer, or to null while that is awaited. */
export function comparison(answers, lang) {
  const words = [...answers.values()].flatMap((answer) => answer?.matches?.map((match) => match.word) ?? []);
  const row = (match) => {
    const lists = words.filter((word) => word === match.word).length;
    return element(
      "li",
      { className: lists > 1 ? "agreed" : "" },
      copying(element("button", { type: "button", className: "word", lang }), match.word),
      lists > 1 ? element("span", { className: "pos" }, ` in ${lists} lists`) : "",
      element("p", { className: "definition", lang, title: match.definition }, match.definition),
    );
  };
  const columns = [...answers].map(([method, answer]) => {
    const note = answer ? (answer.error ?? "No word fits.") : "Searching…";
    const body = answer?.matches?.length ? element("ol", {}, ...answer.matches.map(row)) : element("p", {}, note);
    return element("div", { className: "column" }, element("h3", {}, method), body);
  });
  return element("div", { className: "columns" }, ...columns);
}
