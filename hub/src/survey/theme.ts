import type { ITheme } from "survey-core";
import { isJsonObject } from "./json";

const COLOURS = {
  "--sjs2-color-project-brand-600": "var(--fg-accent)",
  "--sjs2-color-utility-surface-survey": "var(--fg-paper)",
};

const FONTS = {
  "--sjs2-typography-font-family-text": "var(--fg-font)",
  "--sjs2-typography-font-family-component-survey-header-title": "var(--fg-heading-font)",
};

// SurveyJS copies every key of a theme onto the model, whatever it names.
const THEME_KEYS = /^(themeName|colorPalette|isPanelless|header(View)?|background[A-Z]\w*)$/;

/** What may be applied of an author's theme. Without one, Formgate's own look. */
export function themeFrom(theme: unknown): ITheme {
  if (!isJsonObject(theme)) return { cssVariables: { ...COLOURS, ...FONTS } };
  const variables = Object.entries(isJsonObject(theme.cssVariables) ? theme.cssVariables : {})
    .filter(([name]) => name.startsWith("--"))
    .map(([name, value]) => [name, String(value)] as const);
  const hasFont = variables.some(([name]) => name.includes("font-family"));
  const settings = Object.entries(theme).filter(([key]) => THEME_KEYS.test(key));
  return {
    ...structuredClone(Object.fromEntries(settings)),
    cssVariables: { ...(hasFont ? {} : FONTS), ...Object.fromEntries(variables) },
  };
}
