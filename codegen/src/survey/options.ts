import type { ITheme, SurveyModel } from "survey-core";
import type { Client } from "../client.js";
import { FormgateError } from "../errors.js";

/** Without a token, the call resumes this browser's response or begins one. */
export interface ConnectOptions {
  formCode: string;
  /** Of a personal link: its `?link=`. */
  linkToken?: string;
  /** Of a link to one response: its `#access=`. */
  accessToken?: string;
  /** An earlier connection's, which the app has kept. The browser then stores nothing. */
  resumeToken?: string;
  /** Makes a response that the results leave out. A personal link ignores it. */
  isTest?: boolean;
  /** Returns a new, empty model on each call, for the form to be loaded into. */
  createModel?: () => SurveyModel;
  /** Gets each model once it holds the form and the answers, before anything is sent from it. */
  prepare?: (survey: SurveyModel) => void | Promise<void>;
  /**
   * Asks whether the answers from an earlier visit are this person's. True resumes them, and false
   * begins a new response. Without it, the browser's own dialog asks, in English.
   */
  confirmResume?: () => boolean | Promise<boolean>;
  /** For a form without a theme. Its fonts also serve a theme that names none. */
  defaultTheme?: ITheme;
  /** Makes a change and renders it at once, as React's `flushSync` does. */
  flushSync?: (change: () => void) => void;
  /** A private form's respondent has signed out or been replaced, which has disconnected it. */
  onSignOut?: () => void;
}

export interface Settings extends ConnectOptions {
  client: Client;
  isTest: boolean;
}

export function settingsFrom(client: Client, options: ConnectOptions): Settings {
  const { linkToken, accessToken, resumeToken, isTest = false } = options;
  if ([linkToken, accessToken, resumeToken].filter((token) => token !== undefined).length > 1)
    throw new FormgateError(
      "INVALID",
      "Give at most one of linkToken, accessToken and resumeToken.",
    );
  return { ...options, client, isTest: isTest && linkToken === undefined };
}

export function hasLink({ accessToken, linkToken }: Settings): boolean {
  return accessToken !== undefined || linkToken !== undefined;
}

/** Whether the app has said which response to open. */
export function hasToken(settings: Settings): boolean {
  return hasLink(settings) || settings.resumeToken !== undefined;
}
