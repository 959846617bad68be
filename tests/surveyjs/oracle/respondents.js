// { now, seed, core, form, count } -> simulated respondents, each with the browser's verdict:
//   data    the answers just before Complete
//   errors  the top-level questions, panels and pages that failed on the pages that were left by Next
//   clean   what the browser sends
// With `forms` in place of `form`, a list of them for each. With `goesBack`, each respondent goes
// back from the end, changes their mind, and goes on. `direct` is then the result of giving the
// final answers at once.
import { fill, pick, random } from "./answering.js";
import { copy, load, reply, request } from "./model.js";

function failures(page) {
  if (page.validate(true, false)) return [];
  return [
    ...page.questions.filter((q) => q.isVisible && q.isParentVisible && !q.validate(false)),
    ...[page, ...page.getPanels()].filter((panel) => panel.errors.length),
  ].map(({ name }) => name);
}

/** Answers page after page, up to the one where Complete is pressed. Returns what failed. */
function walk(model, answerPage) {
  const errors = [];
  let isDone = false;
  const hold = (_, options) => {
    isDone = true;
    options.allow = false;
  };
  model.onCompleting.add(hold);
  for (let step = 0; !isDone && model.activePage; step++) {
    if (step > 1000) throw new Error(`The respondent can't leave "${model.activePage.name}"`);
    const page = model.activePage;
    const stays = () => model.activePage === page;
    page.onFirstRendering();
    answerPage(page, stays);
    // A skip trigger leaves the page without validating it.
    if (!stays()) continue;
    // Start insists on a valid page, so a careless respondent has to try again.
    if (model.state === "starting") {
      if (!failures(page).length) model.start();
      continue;
    }
    errors.push(...failures(page));
    if (model.isLastPage || model.canBeCompletedByTrigger) break;
    model.nextPage();
    if (isDone) model.currentPage = page;
  }
  model.onCompleting.remove(hold);
  return errors;
}

function respond(form) {
  const model = load(form);
  const carelessness = request.goesBack || random() < 0.5 ? 0 : 0.15;
  const answerAll = (page, stays) => fill(() => page.questions, stays, carelessness);
  let errors = walk(model, answerAll);
  if (request.goesBack) {
    const turn = pick(model.visiblePages.slice(0, model.currentPageNo + 1));
    const visited = new Set(model.visiblePages.slice(0, model.currentPageNo + 1));
    while (model.currentPage !== turn && model.prevPage());
    errors = walk(model, (page, stays) => {
      const isOpen = (q) => !visited.has(page) || page === turn || !q.validate(false);
      fill(() => page.questions.filter(isOpen), stays, carelessness);
    });
  }
  const data = copy(model.data);
  model.doComplete();
  const clean = copy(model.data);
  return { data, errors, clean, direct: request.goesBack && withoutDetours(form, clean) };
}

/** Someone who gives these answers at once, wherever their route asks for them. */
function withoutDetours(form, answers) {
  const model = load(form);
  const errors = walk(model, (page) => {
    for (const q of page.questions.filter((each) => each.hasInput)) {
      if (!q.isVisible || q.isReadOnly) continue;
      if (q.getType() === "ranking") q.isValueSetByUser = true;
      const [value, comment] = [answers[q.name], answers[`${q.name}-Comment`]];
      // survey-core keeps a carried Other that is no longer on offer.
      if (value === "other" && !q.getItemByValue(value)) continue;
      model.setValue(q.name, value === undefined ? value : copy(value));
      if (comment) q[q.showCommentArea ? "comment" : "otherValue"] = comment;
    }
  });
  model.doComplete();
  return { errors, clean: copy(model.data) };
}

async function respondents(form) {
  const cases = [];
  while (cases.length < request.count) {
    cases.push(respond(form));
    // Lets survey-core's queued callbacks release the models.
    await new Promise(setImmediate);
  }
  return cases;
}

const replies = [];
for (const form of request.forms ?? [request.form]) replies.push(await respondents(form));
reply(request.forms ? replies : replies[0]);
