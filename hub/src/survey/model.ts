import {
  QuestionHtmlModel,
  QuestionImageModel,
  Serializer,
  SurveyModel,
  type LocalizableString,
} from "survey-core";
import type { JsonObject } from "./json";
import { isWebUrl, renderHtml, sanitizeHtml } from "./sanitize";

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

// Nothing here takes uploads, so a file that wasn't kept in the answer could not be given at all.
for (const type of ["file", "signaturepad"]) {
  Serializer.findProperty(type, "storeDataAsText").onSetValue = () => undefined;
}

class SafeSurvey extends SurveyModel {
  constructor() {
    super();
    for (const text of [this.locCompletedBeforeHtml, this.locLoadingHtml]) {
      text.onGetTextCallback = (_filledIn, template = "") => this.processHtml(template);
    }
    // Without a listener SurveyJS skips conditions that it takes for unchanged, and misses some,
    // such as a name in another letter case. The server runs them all.
    this.onExpressionRunning.add(() => undefined);
    this.onNavigateToUrl.add((_, options) => {
      if (!isWebUrl(options.url)) options.allow = false;
    });
  }

  override processHtml(html: string): string {
    return renderHtml(html, (placeholder) => this.getProcessedText(placeholder));
  }

  override getSurveyMarkdownHtml(
    ...text: Parameters<SurveyModel["getSurveyMarkdownHtml"]>
  ): string {
    const html = super.getSurveyMarkdownHtml(...text);
    return html && sanitizeHtml(html);
  }
}

/** The one way to turn a definition into a model. What the model renders cannot run script. */
export function createSurvey(definition: JsonObject): SurveyModel {
  const survey = new SafeSurvey();
  // SurveyJS keeps and changes parts of the object that it is given.
  survey.setJsonObject(structuredClone(definition));
  survey.applyTheme({
    cssVariables: {
      "--sjs2-color-project-brand-600": "var(--fg-accent)",
      "--sjs2-color-utility-surface-survey": "var(--fg-paper)",
      "--sjs2-typography-font-family-text": "var(--fg-font)",
      "--sjs2-typography-font-family-component-survey-header-title": "var(--fg-heading-font)",
    },
  });
  return survey;
}
