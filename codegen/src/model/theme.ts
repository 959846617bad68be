import type { ITheme } from "survey-core";
import { isJsonObject } from "./json.js";
import { companionsOf, needsCards } from "./palette.js";

const isFont = ([name]: readonly [string, string]): boolean => name.includes("font-family");

// SurveyJS copies every key of a theme onto the model, whatever it names.
const THEME_KEYS = /^(themeName|colorPalette|isPanelless|header(View)?|background[A-Z]\w*)$/;

/** What may be applied of an author's theme. The fallback also lends it fonts, if it has none. */
export function themeFrom(theme: unknown, fallback?: ITheme): ITheme | undefined {
  if (!isJsonObject(theme)) return structuredClone(fallback);
  const variables = Object.entries(isJsonObject(theme.cssVariables) ? theme.cssVariables : {})
    .filter(([name]) => name.startsWith("--"))
    .map(([name, value]) => [name, String(value)] as const);
  const fonts = variables.some(isFont)
    ? []
    : Object.entries(fallback?.cssVariables ?? {}).filter(isFont);
  const own = Object.fromEntries(variables);
  const companions = companionsOf(own, theme.colorPalette === "dark");
  const settings = Object.entries(theme).filter(([key]) => THEME_KEYS.test(key));
  return {
    ...structuredClone(Object.fromEntries(settings)),
    ...(needsCards(own) && { isPanelless: false }),
    cssVariables: { ...Object.fromEntries(fonts), ...companions, ...own },
  };
}
