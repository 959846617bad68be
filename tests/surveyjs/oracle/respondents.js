// { now, seed, form, count } -> simulated respondents, each with the browser's verdict:
//   data    the answers just before Complete
//   errors  the top-level questions, panels and pages that failed on the pages that were left by Next
//   clean   what the browser sends
import { fill, random } from "./answering.js";
import { copy, load, reply, request } from "./model.js";

function failures(page) {
  if (page.validate(true, false)) return [];
  return [
    ...page.questions.filter((q) => q.isVisible && q.isParentVisible && !q.validate(false)),
    ...[page, ...page.getPanels()].filter((panel) => panel.errors.length),
  ].map(({ name }) => name);
}

function respond() {
  const model = load(request.form);
  const carelessness = random() < 0.5 ? 0 : 0.15;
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
    fill(() => page.questions, stays, carelessness);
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
  }
  model.onCompleting.remove(hold);
  const data = copy(model.data);
  model.doComplete();
  return { data, errors, clean: copy(model.data) };
}

const cases = [];
while (cases.length < request.count) {
  cases.push(respond());
  // Lets survey-core's queued callbacks release the models.
  await new Promise(setImmediate);
}
reply(cases);
