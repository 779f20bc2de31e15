// Sends forms without leaving the page, so that a failure loses nothing, and handles the keys.
const RETRY_MS = 2000;
const POLL_MS = 700;
const UNREACHABLE = "The desk cannot be reached.";
const find = (selector, within = document) => within.querySelector(selector);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const isBusy = () => document.body.ariaBusy === "true";
let retry, poll;

// JupyterHub takes a script's request only with this cookie's value.
const proof = () => ({ "X-XSRFToken": document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? "" });

function complain(text) {
  (find("dialog[open] .problem") ?? find("#problem") ?? find("#refusal")).textContent = text;
}

// A draft is a mark that has been entered and not saved. It outlasts a reload and a closed tab.
function keepDraft(form) {
  localStorage.setItem(form.dataset.draft, new URLSearchParams(new FormData(form)));
}

function restoreDraft(form) {
  const kept = localStorage.getItem(form.dataset.draft);
  if (!kept) return;
  const draft = new URLSearchParams(kept);
  for (const field of form.elements) {
    if (field.type === "checkbox") field.checked = draft.getAll(field.name).includes(field.value);
    else if (["score", "comment"].includes(field.name)) field.value = draft.get(field.name) ?? "";
  }
  // Enter must not replace a mark that this marker has not yet seen.
  form.classList.toggle("conflict", draft.get("seen") !== form.seen.value && !!find("#saved"));
  complain("The mark below is yours, and is not saved yet.");
}

function showTotal(form) {
  const most = Number(form.dataset.points);
  const ticked = [...form.querySelectorAll("[name=item]:checked")];
  const sum = ticked.reduce((total, item) => total + Number(item.dataset.points), Number(form.dataset.start));
  const typed = form.score.value.trim();
  const score = typed ? Number(typed.replace(",", ".")) : Math.min(Math.max(sum, 0), most);
  const known = (typed || find("[name=item]")) && score >= 0 && score <= most;
  find("#total").value = `${known ? +score.toFixed(4) : "–"} of ${most}`;
}

function start() {
  const form = find("#mark");
  if (form) {
    history.replaceState(null, "", form.action);
    restoreDraft(form);
    showTotal(form);
    (find("[autofocus]") ?? find("main")).focus({ preventScroll: true });
  }
  clearTimeout(poll);
  if (find("#jobs[data-running]")) poll = setTimeout(followJobs, POLL_MS);
}

function display(page, address, isNew) {
  clearTimeout(retry);
  document.title = page.title;
  find("main").replaceWith(find("main", page));
  history[isNew ? "pushState" : "replaceState"](null, "", address);
  if (isNew) scrollTo(0, 0);
  start();
}

// It gives the reply and its page, or nothing if the desk cannot be reached.
async function request(address, options) {
  document.body.ariaBusy = "true";
  try {
    const reply = await fetch(address, { ...options, headers: proof() });
    const isFile = reply.headers.has("Content-Disposition");
    const content = isFile ? await reply.blob() : parse(await reply.text());
    return { reply, isFile, content };
  } catch {
    return null;
  } finally {
    document.body.ariaBusy = "false";
  }
}

const refusal = (got) => (got && find("#refusal", got.content)?.textContent) || UNREACHABLE;

async function visit(address, isNew) {
  const got = await request(address);
  if (got?.reply.ok) display(got.content, got.reply.url, isNew);
  else complain(refusal(got));
  return got?.reply.ok;
}

async function send(form, button) {
  clearTimeout(retry);
  const isMark = form.id === "mark";
  const body = new FormData(form, button);
  body.set("from", location.pathname);
  if (isMark) keepDraft(form);
  const got = await request(form.action, { method: "POST", body });
  // A redirect means that the change was made, even if the next page then failed.
  if (isMark && got?.reply.redirected) localStorage.removeItem(form.dataset.draft);
  if (got?.isFile) {
    const name = decodeURIComponent(got.reply.headers.get("Content-Disposition").split("''")[1]);
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(got.content), download: name }).click();
    await visit(location.href, false);
  } else if (got?.reply.ok) {
    const address = got.reply.redirected ? got.reply.url : location.href;
    display(got.content, address, isMark || new URL(address).pathname !== location.pathname);
  } else if (got?.reply.redirected) {
    complain(`Saved. ${refusal(got)}`);
  } else if (isMark && (!got || got.reply.status > 500)) {
    complain(`Not saved yet. ${refusal(got)} Your mark is kept here, and is sent again until it is saved.`);
    retry = setTimeout(() => send(form), RETRY_MS);
  } else {
    if (got?.reply.status === 409) await visit(location.href, false);
    complain(`Not saved. ${refusal(got)}`);
  }
}

async function followJobs() {
  const page = await fetch(find("#jobs").dataset.from, { headers: proof() }).then((reply) => reply.text(), () => "");
  const jobs = find("#jobs", parse(page));
  if (jobs) find("#jobs")?.replaceWith(jobs);
  const isTyping = document.activeElement.matches("input, select, textarea");
  if (find("#jobs[data-running]") || isBusy()) poll = setTimeout(followJobs, POLL_MS);
  else if (!isTyping) visit(location.href, false);
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  if (!isBusy()) send(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "mark") return;
  const form = target.form;
  if (target.id === "reuse") {
    // Moving through the list replaces the last choice, and keeps what was typed before it.
    target.dataset.before ??= form.comment.value.trim();
    form.comment.value = [target.dataset.before, target.value].filter(Boolean).join("\n\n");
  }
  if (target.name === "item") form.score.value = "";
  keepDraft(form);
  showTotal(form);
});

document.addEventListener("focusout", ({ target }) => delete target.dataset?.before);

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, a, img, .link");
  if (!target) return;
  const { names, path, opens, back } = target.dataset;
  if (target.id === "skip") {
    event.preventDefault();
    const form = find("#mark");
    if (form.matches(".conflict")) localStorage.removeItem(form.dataset.draft);
    if (!isBusy()) visit(target.href, true);
  } else if (names) {
    document.cookie = `names=${names}; path=${path}; samesite=strict`;
    visit(location.href, false);
  } else if (opens) document.getElementById(opens).showModal();
  else if (back !== undefined) history.back();
  else if (target.matches(".work img")) target.classList.toggle("whole");
  else if (target.matches(".link")) target.select();
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const form = find("#mark");
  if (!(form || find("#finished")) || find("dialog[open]") || event.isComposing) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (key === "Escape") return find("main").focus({ preventScroll: true });
  if (key === "Enter") {
    if (!form || event.shiftKey || target.matches("a, button, summary")) return;
    event.preventDefault();
    // A key that is held down must not give 0 to answers that nobody has read.
    if (!event.repeat && !form.matches(".conflict")) form.requestSubmit();
    return;
  }
  // By its place, so that a number needs no Shift on any keyboard.
  const name = event.code.match(/^Digit(\d)$/)?.[1] ?? (key.length === 1 ? key.toLowerCase() : key);
  const control = !isTyping && find(`[data-key="${CSS.escape(name)}"]`);
  if (!control) return;
  event.preventDefault();
  if (event.repeat || isBusy()) return;
  if (control.matches("textarea, select, input:not([type=checkbox])")) control.focus();
  else control.click();
});

addEventListener("popstate", () => visit(location.href, false));
start();
