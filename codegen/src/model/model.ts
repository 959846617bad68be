import {
  QuestionHtmlModel,
  QuestionImageModel,
  Serializer,
  SurveyModel,
  type ITheme,
  type LocalizableString,
} from "survey-core";
import { connectFiles, type FileSource } from "./files.js";
import { withImageUrls } from "./images.js";
import type { JsonObject } from "./json.js";
import { connectLists, withLazyLists } from "./lists.js";
import type { ListSource } from "./listSource.js";
import { tellLookalikesApart } from "./lookalikes.js";
import { registerQuestionTypes } from "./questionTypes.js";
import { redirectUrl } from "./redirect.js";
import { isWebUrl, renderHtml, sanitizeHtml } from "./sanitize.js";
import { themeFrom } from "./theme.js";
import { loadWith, readMissingAsEmpty } from "./variables.js";

class SafeHtmlQuestion extends QuestionHtmlModel {
  constructor() {
    super("");
    (this.locHtml as LocalizableString).onGetTextCallback = (_filledIn, template = "") =>
      renderHtml(template, (placeholder) => this.getProcessedText(placeholder));
  }
}

class SafeImageQuestion extends QuestionImageModel {
  constructor() {
    super("");
    const source = this.locImageLink as LocalizableString;
    const toEmbedLink = source.onGetTextCallback;
    source.onGetTextCallback = (text) => {
      const link = toEmbedLink(text);
      // A translation or a piped answer can change the link after SurveyJS has chosen an iframe.
      if (this.renderedMode === "youtube") return YOUTUBE.test(link) ? link : "";
      return isWebUrl(link) || /^data:(image|video)\//i.test(link) ? link : "";
    };
  }
}

const YOUTUBE = /^https:\/\/((www\.|m\.)?youtube\.com|youtu\.be)\//i;

// Replacing the classes also covers the questions that dynamic panels and matrices create later.
Serializer.overrideClassCreator("html", () => new SafeHtmlQuestion());
Serializer.overrideClassCreator("image", () => new SafeImageQuestion());

Serializer.addProperty("survey", "screenOutIf:condition");

function makeSafe(survey: SurveyModel): void {
  survey.processHtml = (html) =>
    renderHtml(html, (placeholder) => survey.getProcessedText(placeholder));
  const markdownHtml = survey.getSurveyMarkdownHtml.bind(survey);
  survey.getSurveyMarkdownHtml = (...text) => {
    const html = markdownHtml(...text);
    return html && sanitizeHtml(html);
  };
  for (const text of [survey.locCompletedBeforeHtml, survey.locLoadingHtml]) {
    text.onGetTextCallback = (_filledIn, template = "") => survey.processHtml(template);
  }
  survey.getNavigateToUrl = () => redirectUrl(survey);
  survey.onNavigateToUrl.add((_, options) => {
    if (!isWebUrl(options.url)) options.allow = false;
  });
}

export interface SurveyOptions {
  /** A SurveyJS theme. */
  theme?: unknown;
  /** Stands in for a missing theme, and its fonts for a theme's missing fonts. */
  defaultTheme?: ITheme;
  /** Makes the empty model that the definition is loaded into. */
  createModel?: () => SurveyModel;
  /** Without it, a question on a data list has no choices and shows its stored values. */
  lists?: ListSource;
  /** Without it, new files are kept in the answer, and uploaded ones show only their names. */
  files?: FileSource;
  /** Where uploaded pictures come from: the GraphQL endpoint, or the server's URL with a final slash. */
  serverUrl?: string;
  /** The values of the person whose response it is, if it is someone's. */
  variables?: JsonObject;
}

/** The one way to turn a definition into a model. What the model renders cannot run script. */
export function loadSurvey(definition: JsonObject, options: SurveyOptions = {}): SurveyModel {
  if (!options.variables) return load(definition, options);
  return loadWith(options.variables, (variables) => load(definition, { ...options, variables }));
}

function load(
  definition: JsonObject,
  { theme, defaultTheme, createModel, lists, files, serverUrl, variables }: SurveyOptions,
): SurveyModel {
  // A copy, since SurveyJS keeps and changes parts of the object that it is given.
  const { questionTypes, ...json } = withLazyLists(withImageUrls(definition, serverUrl));
  registerQuestionTypes(questionTypes);
  tellLookalikesApart(definition);
  const survey = createModel?.() ?? new SurveyModel();
  makeSafe(survey);
  // Without a listener SurveyJS skips conditions that it takes for unchanged, and misses some,
  // such as a name in another letter case. The server runs them all.
  survey.onExpressionRunning.add(() => undefined);
  connectFiles(survey, files);
  if (lists) connectLists(survey, lists);
  if (variables) readMissingAsEmpty(survey);
  for (const [name, value] of Object.entries(variables ?? {}))
    survey.setVariable(name, structuredClone(value));
  survey.setJsonObject(json);
  const look = themeFrom(withImageUrls(theme, serverUrl), defaultTheme);
  if (look) survey.applyTheme(look);
  return survey;
}
