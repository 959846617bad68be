// { now, sessions: [{ form, steps }] } -> for each, { isCompleted, data } after its steps and Complete.
// A step is "next", "back", "timeout", [path, answer] or [path, { thumb, to }]. A path is like "m/0/a".
import { copy, load, reply, request } from "./model.js";

function find(model, path) {
  const [name, ...inside] = path.split("/");
  const question = model.getQuestionByName(name);
  if (inside.length === 1) return question.getItemByName(inside[0]).editor;
  if (inside.length === 2) return question.getQuestionFromArray(inside[1], Number(inside[0]));
  return question;
}

function answer(question, value) {
  if (!question.isVisible || !question.isParentVisible || question.isReadOnly)
    throw new Error(`Nobody can answer "${question.name}"`);
  if (value?.thumb === undefined) question.value = value;
  else {
    // The handlers that the slider's inputs call for an arrow key.
    question.handleKeyDown({});
    question.handleOnChange({ target: { value: value.to } }, value.thumb);
    question.handleKeyUp({});
  }
}

function play({ form, steps }) {
  const model = load(form);
  model.validationEnabled = true;
  const draw = () => model.currentPage?.questions.forEach((question) => question.visibleRows);
  for (const step of steps) {
    draw();
    if (step === "next") model.nextPage();
    else if (step === "back") model.prevPage();
    else if (step === "timeout") {
      model.startTimer();
      model.timerModel.doTimer(1);
      model.stopTimer();
    } else answer(find(model, step[0]), step[1]);
  }
  for (let presses = 0; presses < 10 && model.state !== "completed"; presses++) {
    draw();
    if (model.isLastPage) model.tryComplete();
    else model.nextPage();
  }
  return { isCompleted: model.state === "completed", data: copy(model.data) };
}

reply(request.sessions.map(play));
