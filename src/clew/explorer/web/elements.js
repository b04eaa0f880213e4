// Small helpers for the page's elements. Text only ever goes in as text.

const byId = (id) => document.getElementById(id);
const commas = (number) => number.toLocaleString("en-US");
const clamp = (number, least, most) => Math.max(least, Math.min(number, most));
const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function graphic(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// Scrolls a list, and not the page around it, until an item is in view.
function reveal(list, item, margin = 0) {
  const [top, bottom] = [item.offsetTop - margin, item.offsetTop + item.offsetHeight + margin];
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
}

// A browser may have no storage, as in a notebook's frame.
function stored(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(`clew.${key}`, value);
    return localStorage.getItem(`clew.${key}`);
  } catch {
    return null;
  }
}
