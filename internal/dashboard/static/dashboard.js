// Conveniences only: every page works without this script.
"use strict";

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

// Live parts of a page are replaced by those of a fresh copy of it.
let address = location.href;
let latest = 0;
let timer;

async function renew() {
  clearTimeout(timer);
  const turn = ++latest;
  const reply = await fetch(address).catch(() => null);
  if (reply?.redirected) return location.reload(); // signed out
  const markup = reply?.ok && (await reply.text().catch(() => null));
  if (turn !== latest) return;
  if (!markup) return schedule(5); // the server may be restarting
  const fresh = new DOMParser().parseFromString(markup, "text/html");
  let skipped = false;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (part.querySelector(":popover-open")) skipped = true;
    else if (next && !next.isEqualNode(part)) replaceKeepingFocus(part, next);
  }
  schedule(fresh.querySelector("main").dataset.refresh ?? Number(skipped));
}

function replaceKeepingFocus(part, next) {
  const focusable = (root) => [...root.querySelectorAll("a, button")];
  const focused = focusable(part).indexOf(document.activeElement);
  part.replaceWith(next);
  focusable(next)[focused]?.focus({ preventScroll: true });
}

function schedule(seconds) {
  clearTimeout(timer);
  if (seconds > 0) timer = setTimeout(() => (document.hidden ? schedule(seconds) : renew()), seconds * 1000);
}

schedule(document.querySelector("main").dataset.refresh);

on("input", "form[data-instant]", (form) => {
  address = form.getAttribute("action") + "?" + new URLSearchParams(new FormData(form));
  history.replaceState(null, "", address);
  latest++;
  schedule(0.15);
});

// A form is sent once, since a second press would spend credits or make a second key.
const labels = new Map();

on("submit", "form[method=post]", (form, event) => {
  if (labels.size > 0) return event.preventDefault();
  const button = event.submitter ?? form.querySelector("button");
  labels.set(button, [...button.childNodes]);
  button.setAttribute("aria-busy", "true");
  if (button.dataset.busy) button.textContent = button.dataset.busy;
});

function release() {
  for (const [button, label] of labels) {
    button.removeAttribute("aria-busy");
    button.replaceChildren(...label);
  }
  labels.clear();
}

addEventListener("pageshow", release);
window.navigation?.addEventListener("navigateerror", release); // the person stopped the loading

on("keydown", "[data-enter-submits]", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit();
});

on("click", "[data-copy]", async (button) => {
  const text = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(text); // plain HTTP has no clipboard
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

on("dragenter", ".drop", (zone) => zone.classList.add("over"));
for (const type of ["dragleave", "drop"]) on(type, ".drop", (zone) => zone.classList.remove("over"));

on("change", ".drop input", (input) => {
  const [file] = input.files;
  const most = input.dataset.maxBytes;
  input.closest(".drop").querySelector("[data-file-name]").textContent = file?.name ?? "Drop a file here, or choose one";
  input.setCustomValidity(file?.size > most ? `This file is over ${most >> 20} MiB. Split it, or keep only the column of addresses.` : "");
  input.reportValidity();
});
