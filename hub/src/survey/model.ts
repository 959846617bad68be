import { loadSurvey, type SurveyOptions } from "@formgate/client/internal/model";
import type { SurveyModel } from "survey-core";
import type { JsonObject } from "./json";
import { HUB_THEME } from "./theme";

/** The one way for the Hub to turn a definition into a model. What it renders cannot run script. */
export function createSurvey(definition: JsonObject, options: SurveyOptions = {}): SurveyModel {
  return loadSurvey(definition, {
    defaultTheme: HUB_THEME,
    serverUrl: document.baseURI,
    ...options,
  });
}
