/** Colours that go with a theme's own, so that its text is readable wherever it stands. */

type Variables = Record<string, string>;

const BACKGROUND = "--sjs2-color-utility-surface-survey";
const CARD = "--sjs2-color-bg-basic-primary";
const FIELD = "--sjs2-color-bg-basic-secondary";
const TEXT = "--sjs2-color-fg-basic-primary";
const ACCENT = "--sjs2-color-project-brand-600";

const WHITE = "#fff";
const BLACK = "#161519";

/** As SurveyJS 1 and 2 named them. */
const LEGACY_NAMES: Variables = {
  [BACKGROUND]: "--sjs-general-backcolor-dim",
  [CARD]: "--sjs-general-backcolor",
  [FIELD]: "--sjs-general-backcolor-dim-light",
  [TEXT]: "--sjs-general-forecolor",
  [ACCENT]: "--sjs-primary-backcolor",
};

function colourIn(variables: Variables, name: string): string | undefined {
  return variables[name] ?? variables[LEGACY_NAMES[name] ?? name];
}

/** Whether the theme's text would vanish into its background, were there no cards between. */
export function needsCards(variables: Variables): boolean {
  const [text, page] = [TEXT, BACKGROUND].map((name) => isLight(colourIn(variables, name)));
  return text !== undefined && text === page;
}

/** The variables to put under a theme's own. One that colours its fields too is complete. */
export function companionsOf(variables: Variables, isMarkedDark: boolean): Variables {
  const colourOf = (name: string): string | undefined => colourIn(variables, name);
  const [background, card, text] = [colourOf(BACKGROUND), colourOf(CARD), colourOf(TEXT)];
  const usesGreys = Object.values(variables).some((value) => value.includes("--sjs2-palette-gray"));
  if (usesGreys || (card && colourOf(FIELD))) return {};
  const isPageLight = isLight(background);
  const isTextLight = isLight(text) ?? !(isLight(card) ?? isPageLight ?? !isMarkedDark);
  // SurveyJS's own accent counts as light beside dark cards.
  const isAccentLight = isLight(colourOf(ACCENT), 0.45) ?? isTextLight;
  const page = isPageLight === false ? background : undefined;
  return {
    ...(isTextLight && onDarkCards(card ?? mix(WHITE, 7, page ?? BLACK))),
    ...(isTextLight && !background && { [BACKGROUND]: BLACK }),
    ...(isTextLight === isPageLight && onPage(isPageLight ? BLACK : WHITE)),
    ...(isAccentLight && onLightAccent(isTextLight)),
  };
}

/** SurveyJS takes its surfaces from the light end of its greys, and its text from the dark end. */
function onDarkCards(card: string): Variables {
  const whiteIn = {
    "000": 0,
    100: 5,
    150: 9,
    200: 13,
    250: 20,
    300: 26,
    400: 36,
    600: 65,
    900: 94,
  };
  const greys = Object.entries(whiteIn).map(([step, share]) => [
    `--sjs2-palette-gray-${step}`,
    mix(WHITE, share, card),
  ]);
  return {
    ...(Object.fromEntries(greys) as Variables),
    "--formgate-color-scheme": "dark",
    "--sjs2-color-utility-shadow-surface-default": "var(--sjs2-palette-gray-300)",
    "--sjs2-color-fg-brand-primary": mix(WHITE, 55, `var(${ACCENT})`),
    "--sjs2-color-fg-brand-on-primary": WHITE,
    "--sjs2-color-border-brand-on-primary": WHITE,
    "--sjs2-color-fg-alert-on-primary": WHITE,
    "--sjs2-color-fg-alert-primary": "var(--sjs2-palette-red-400)",
    "--sjs2-color-fg-warning-primary": "var(--sjs2-palette-yellow-400)",
    "--sjs2-color-fg-note-primary": "var(--sjs2-palette-blue-400)",
    "--sjs2-color-fg-positive-primary": "var(--sjs2-palette-green-400)",
  };
}

/** For the text outside the cards, where the theme's own would vanish into the background. */
function onPage(colour: string): Variables {
  return {
    "--sjs2-color-component-page-default-title": colour,
    "--sjs2-color-component-page-default-description": colour,
  };
}

function onLightAccent(hasDarkCards: boolean): Variables {
  return {
    "--sjs2-color-fg-brand-on-primary": BLACK,
    "--sjs2-color-border-brand-on-primary": BLACK,
    ...(!hasDarkCards && { "--sjs2-color-fg-brand-primary": mix(BLACK, 60, `var(${ACCENT})`) }),
  };
}

function mix(colour: string, percent: number, rest: string): string {
  return `color-mix(in srgb, ${colour} ${percent}%, ${rest})`;
}

/**
 * Whether its relative luminance is above a threshold: by default, that at which black and white
 * contrast equally. Undefined for what is no opaque colour, such as a `var()`.
 */
function isLight(colour: string | undefined, threshold = 0.18): boolean | undefined {
  if (!colour) return undefined;
  const probe = document.head.appendChild(document.createElement("template"));
  probe.style.color = `color(from ${colour} srgb-linear r g b / alpha)`;
  const channels = /srgb-linear (.*)\)/.exec(getComputedStyle(probe).color)?.[1];
  probe.remove();
  const [red, green = 0, blue = 0, alpha = 1] = channels?.split(/[ /]+/).map(Number) ?? [];
  if (red === undefined || alpha < 0.5) return undefined;
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > threshold;
}
