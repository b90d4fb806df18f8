// Helpers for the page's other modules.

export const $ = (selector, within = document) => within.querySelector(selector);

/** An element. Children that are strings become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The server's JSON, or `{error}` with a line to show. */
export async function ask(path, parameters = {}, signal = null) {
  try {
    const response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`, { signal });
    return await response.json();
  } catch {
    return { error: "The server does not answer. Check that revdict serve is running." };
  }
}

let toastTimer;

export async function copy(text, done) {
  const toast = $("#toast");
  toast.textContent = (await toClipboard(text)) ? done : "The browser does not allow copying here.";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), 4000);
}

async function toClipboard(text) {
  if (navigator.clipboard) {
    return navigator.clipboard.writeText(text).then(() => true, () => false);
  }
  // Over plain HTTP to another machine, browsers offer only the older way.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}
