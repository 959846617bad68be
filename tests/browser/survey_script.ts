/** An app with no framework. Its test calls these steps in a browser. */
import { createClient, FormgateError } from "@formgate/client";
import { connectSurvey, type Answering, type ConnectOptions, type SaveState } from "@formgate/client/survey";
import { Model, type QuestionFileModel } from "survey-core";

const client = createClient({ url: `${location.hash.slice(1)}/graphql` });
let connection: Answering;
let completions = 0;

function createModel(): Model {
  const model = new Model();
  model.onComplete.add(() => completions++);
  return model;
}

/** The kinds of state that an action leads through. */
function statesUntil(last: SaveState["kind"], act: () => void): Promise<string[]> {
  const seen = new Set<string>();
  return new Promise((resolve) => {
    const stop = connection.subscribe(({ kind }) => {
      seen.add(kind);
      if (kind !== last) return;
      stop();
      resolve([...seen]);
    });
    act();
  });
}

export async function connect(options: ConnectOptions): Promise<unknown> {
  const opened = await connectSurvey(client, { ...options, createModel }).catch(
    (error: FormgateError) => error,
  );
  if (opened instanceof FormgateError) return opened.code;
  if (opened.kind === "refused") return opened.reason;
  if (opened.kind === "ended") return opened.ending;
  if (opened.kind === "reading") return opened.kind;
  connection = opened;
  const { survey, isResumed } = opened;
  return { isResumed, page: survey.currentPage.name, answered: Object.keys(survey.data).sort() };
}

export function answer(dish: string): Promise<string[]> {
  return statesUntil("saved", () => {
    connection.survey.setValue("dish", dish);
    connection.survey.currentPageNo = 1;
  });
}

export function greeting(): string {
  return connection.survey.getQuestionByName("greeting").locHtml.renderedHtml;
}

/** Disconnects while a file is being uploaded, and then goes on with the model. */
export async function attachAndLeave(text: string): Promise<object> {
  const { survey } = connection;
  const menu = survey.getQuestionByName("menu") as QuestionFileModel;
  menu.loadFiles([new File([text], "menu.txt", { type: "text/plain" })]);
  await connection.disconnect();
  survey.setValue("dish", "too late");
  await connection.saveNow();
  return { state: connection.state.kind, resumeToken: connection.resumeToken };
}

/** `doComplete` skips SurveyJS's own checks, which leaves them to the server. */
export async function completeUnchecked(): Promise<object> {
  const { survey } = connection;
  const states = await statesUntil("invalid", () => survey.doComplete());
  const { state } = connection;
  return {
    states,
    about: state.kind === "invalid" && state.errors.map(({ question }) => question?.name),
    shown: survey.getQuestionByName("name").errors.map((error) => error.getText()),
    page: survey.currentPage.name,
    completions,
  };
}

/** Into a field such as a renderer makes, without leaving it. */
export async function type(name: string): Promise<unknown> {
  const { survey } = connection;
  const field = document.body.appendChild(document.createElement("input"));
  Object.assign(field, { id: survey.getQuestionByName("name").inputId, value: name });
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await connection.saveNow();
  return [connection.state.kind, survey.getValue("dish"), survey.getValue("name")];
}

export async function complete(): Promise<object> {
  const { survey } = connection;
  await new Promise((resolve) => {
    survey.onComplete.add(resolve);
    survey.doComplete();
  });
  return { state: connection.state.kind, completions };
}

/** As a host page that knows its user's plan, which the server doesn't. */
export async function completeAsPro(): Promise<object> {
  const { survey } = connection;
  survey.setVariable("plan", "pro");
  survey.setValue("seats", "12");
  survey.setValue("stray", 1);
  survey.setValue("email", "typed@example.com");
  survey.setVariable("email", "known@example.com");
  await complete();
  const review = await connection.review();
  return {
    state: connection.state,
    closing: survey.processedCompletedHtml,
    isReviewed: review.survey.getQuestionByName("seats").isVisible,
  };
}
