// Keeps the form, the address and the results in step.

import { comparison, wordList } from "./results.js";
import { $, ask, copy, element } from "./shared.js";

const PAUSE = 150; // milliseconds without typing before a search
const SLOW = 1500; // milliseconds before saying that a search is under way
const PAGE = 20;
const MOST = 100; // words that the server explains in one answer
const COMPARED = ["hybrid", "graph", "bm25"];
const SETTINGS = ["index", "method", "order", "slurs"]; // not enough to search by

const form = $("#search");
const fields = [...form.elements].filter((field) => field.name);
let about;
let k = PAGE;
let timer;
let newest = new AbortController();

const comparing = () => $("#compare").ariaPressed === "true";
const methodTicks = () => [...$("#methods").elements];
const say = (message) => ($("#status").textContent = message);

/** The fields that differ from their defaults. */
function parameters() {
  const defaults = { index: about.index, method: about.method };
  const given = [...new FormData(form)].filter(([name, value]) => value.trim() && value !== defaults[name]);
  return Object.fromEntries(given);
}

function fillFromAddress() {
  const address = new URLSearchParams(location.search);
  for (const field of fields.filter((field) => address.get(field.name))) {
    const value = address.get(field.name);
    if (field.type === "checkbox") {
      field.checked = value === field.value;
    } else {
      // A choice that this server lacks is kept, so that the server says so.
      if (field.options && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value));
      }
      field.value = value;
    }
    if ($("#more").contains(field)) showMore(true);
  }
  const compared = address.get("compare")?.split(",");
  $("#compare").ariaPressed = Boolean(compared);
  for (const tick of methodTicks()) tick.checked = (compared ?? COMPARED).includes(tick.value);
}

function showMore(open) {
  $("#more").hidden = !open;
  $("#more-hints").ariaExpanded = open;
}

/** Fits the page to the chosen dictionary, and gives its language. */
function showDictionary() {
  const { lang = "", sources = [] } = about.indexes.find(({ name }) => name === form.elements.index.value) ?? {};
  for (const field of form.querySelectorAll("[data-english]")) field.disabled = lang !== "en";
  $("#english-only").hidden = lang === "en";
  $("#q").lang = lang;
  const credits = sources.filter(({ name }) => name).map(({ name, licence }) => (licence ? `${name} (${licence})` : name));
  $("#credits").textContent = credits.length ? `Definitions: ${credits.join("; ")}.` : "";
  return lang;
}

async function search() {
  clearTimeout(timer);
  newest.abort();
  const { signal } = (newest = new AbortController());
  const lang = showDictionary();
  const given = parameters();
  const methods = methodTicks().filter((tick) => tick.checked).map((tick) => tick.value);
  const address = String(new URLSearchParams(comparing() ? { ...given, compare: methods } : given));
  history.replaceState(null, "", address ? `?${address}` : location.pathname);
  document.title = `${given.q ?? "Find the word"} · revdict`;

  const empty = Object.keys(given).every((name) => SETTINGS.includes(name));
  const hints = fields.filter(({ name }) => name in given && !SETTINGS.includes(name));
  const tucked = hints.filter((field) => $("#more").contains(field)).length;
  $("#more-hints").textContent = tucked ? `More hints (${tucked} set)` : "More hints";
  $("#examples").hidden = !empty || lang !== "en" || "index" in given;
  $("#clear").hidden = $("#tools").hidden = $("#skip").hidden = empty;
  $("#methods").hidden = empty || !comparing();
  if (empty) return show("Say what it means in your own words. A few are enough.");

  $("#results").ariaBusy = true;
  await (comparing() ? compare(given, methods, lang, signal) : list({ ...given, k }, lang, signal));
}

async function list(parameters, lang, signal) {
  const slow = setTimeout(() => signal.aborted || say("Searching… A first search may take a while."), SLOW);
  const { matches, error } = await ask("search", parameters, signal);
  clearTimeout(slow);
  if (signal.aborted) return; // a newer search has begun
  if (!matches?.length) return show(error ?? "No word fits. Try other words, or fewer hints.");
  const count = matches.length > 1 ? `${matches.length} words. Press one` : "1 word. Press it";
  show(`${count} to copy it.`, wordList(matches, { parameters, lang }), matches.length === k && k < MOST);
  $("#status").append(element("span", { className: "unseen" }, ` The first is ${matches[0].word}.`));
}

async function compare(given, methods, lang, signal) {
  if (!methods.length) return show("Tick the methods to compare.");
  const answers = new Map(methods.map((method) => [method, null]));
  const draw = () => signal.aborted || show("Shaded words are in several lists.", comparison(answers, lang));
  const pending = methods.map(async (method) => {
    answers.set(method, await ask("search", { ...given, method }, signal));
  });
  // All at once if they are quick; a method that is still loading doesn't hold up the others.
  await Promise.race([Promise.all(pending), new Promise((resolve) => setTimeout(resolve, PAUSE * 3))]);
  draw();
  pending.filter((_, i) => !answers.get(methods[i])).forEach((answer) => answer.then(draw));
}

function show(message, results = "", more = false) {
  say(message);
  $("#results").replaceChildren(results);
  $("#results").ariaBusy = false;
  $("#more-words").hidden = !more;
}

function listen() {
  document.addEventListener("input", (event) => {
    newest.abort();
    clearTimeout(timer);
    k = PAGE;
    timer = setTimeout(search, event.target.type === "text" ? PAUSE : 0);
  });
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target.type !== "text") return;
    search();
    if (matchMedia("(pointer: coarse)").matches) $("#words").focus(); // puts the on-screen keyboard away
  };
  $("#more-hints").onclick = () => showMore($("#more").hidden);
  $("#share").onclick = () => copy(location.href, "Copied the link to this search");
  $("#compare").onclick = () => {
    $("#compare").ariaPressed = !comparing();
    search();
  };
  $("#clear").onclick = () => {
    for (const field of fields.filter(({ name }) => !SETTINGS.includes(name))) field.value = "";
    $("#q").focus();
    search();
  };
  $("#more-words").onclick = async () => {
    const seen = k;
    k += PAGE;
    await search();
    const words = $("#results").querySelectorAll(".word");
    (words[seen] ?? words[seen - 1])?.focus();
  };
}

async function start() {
  window.speechSynthesis?.getVoices(); // some browsers list their voices only after a first call
  about = await ask("about");
  if (about.error) return say(about.error);
  const { index, method } = form.elements;
  const languages = new Intl.DisplayNames("en", { type: "language" });
  for (const { name, lang } of about.indexes) {
    const language = /^[a-z]{2,3}$/.test(lang) ? languages.of(lang) : lang;
    index.add(new Option(name === lang ? language : `${name} (${language})`, name, false, name === about.index));
  }
  for (const name of about.methods) {
    method.add(new Option(name, name, false, name === about.method));
    $("#methods").append(element("label", { className: "tick" }, element("input", { type: "checkbox", value: name }), name));
  }
  fillFromAddress();
  listen();
  await search();
}

start();
