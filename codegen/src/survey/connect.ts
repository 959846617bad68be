import type { Client } from "../client.js";
import type { Connection } from "./connection.js";
import { Connector } from "./connector.js";
import { deliver, mayBeSomeoneElses } from "./earlierResponse.js";
import { openForm, type Opening } from "./open.js";
import { settingsFrom, type ConnectOptions, type Settings } from "./options.js";
import { confirmInDialog } from "./visits.js";

/**
 * Opens a response to a form, as a SurveyJS model that saves itself. It runs in a browser, and
 * throws a transient `FormgateError` if the server is out of reach.
 */
export async function connectSurvey(client: Client, options: ConnectOptions): Promise<Connection> {
  const opening = await openAfterAsking(settingsFrom(client, options));
  if (opening.kind !== "opened") {
    return {
      kind: "refused",
      reason: opening.kind,
      opensAt: opening.kind === "notYetOpen" ? opening.opensAt : undefined,
      hasKeptAnswers: opening.hasKeptAnswers ?? false,
      disconnect: () => Promise.resolve(),
    };
  }
  const connector = new Connector(opening);
  try {
    return await connector.open(opening.bookmark);
  } catch (error) {
    connector.close();
    throw error;
  }
}

/** Opens the form, and asks before it resumes a response from an earlier visit. */
async function openAfterAsking(settings: Settings): Promise<Opening> {
  const earlier = await openForm(settings);
  if (earlier.kind !== "opened" || !mayBeSomeoneElses(earlier)) return earlier;
  if ((await deliver(earlier)) === "ended") {
    await earlier.remote.reopen();
    return { ...earlier, bookmark: { ...earlier.bookmark, isAmending: false } };
  }
  const isTheirs = await (settings.confirmResume ?? confirmInDialog)();
  // Afresh, since the question may have stood for hours.
  return openForm(settings, { resumes: isTheirs });
}
