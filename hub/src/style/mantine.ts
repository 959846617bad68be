import { matchesSearch } from "@formgate/client";
import {
  createTheme,
  defaultOptionsFilter,
  type ComboboxItem,
  type CSSVariablesResolver,
  type MantineColorsTuple,
  type OptionsFilter,
} from "@mantine/core";

function shades(name: string): MantineColorsTuple {
  const shade = (_: unknown, step: number): string => `var(--fg-${name}-${step})`;
  return Array.from({ length: 10 }, shade) as unknown as MantineColorsTuple;
}

// Mantine's dark components take text, lines and grounds from these, in this order.
const DARK = "ink stone-7 muted stone-5 stone-4 stone-2 stone-0 surface paper paper"
  .split(" ")
  .map((token) => `var(--fg-${token})`) as unknown as MantineColorsTuple;

// Mantine's own search minds accents, so it is left only to apply the limit.
const filter: OptionsFilter = ({ options, search, limit }) => {
  const isFound = ({ label }: ComboboxItem): boolean => matchesSearch(label, search);
  const found = options.flatMap((each): typeof options => {
    if ("group" in each) return [{ ...each, items: each.items.filter(isFound) }];
    return isFound(each) ? [each] : [];
  });
  return defaultOptionsFilter({ options: found, search: "", limit }) as typeof options;
};

// The list itself scrolls, since a scrolling box inside it would count as out of the keyboard's reach.
const OPTION_LIST = {
  defaultProps: { withScrollArea: false, filter },
  styles: { options: { maxHeight: 220, overflowY: "auto" } },
};

/** Hands the tokens of theme.css to Mantine, and sets the defaults that every screen shares. */
export const theme = createTheme({
  colors: { pine: shades("pine"), gray: shades("stone"), dark: DARK },
  primaryColor: "pine",
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: "var(--fg-font)",
  headings: {
    fontFamily: "var(--fg-heading-font)",
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "clamp(1.375rem, 5.5vw, 1.75rem)" },
      h2: { fontSize: "clamp(1.125rem, 5vw, 1.25rem)" },
      h3: { fontSize: "1.05rem" },
    },
  },
  components: {
    // A menu may hold only items, and Mantine's placeholder is none.
    Menu: { defaultProps: { withInitialFocusPlaceholder: false } },
    Select: OPTION_LIST,
    MultiSelect: OPTION_LIST,
    Autocomplete: OPTION_LIST,
    TagsInput: OPTION_LIST,
    Paper: { defaultProps: { withBorder: true } },
    Modal: {
      defaultProps: { centered: true, padding: "lg", closeButtonProps: { "aria-label": "Close" } },
      styles: { title: { font: "600 1.25rem var(--fg-heading-font)" } },
    },
    Drawer: {
      defaultProps: {
        position: "right",
        padding: "lg",
        closeButtonProps: { "aria-label": "Close" },
      },
      styles: { title: { font: "600 1.25rem var(--fg-heading-font)" } },
    },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Dismiss" } } },
    Table: {
      defaultProps: {
        verticalSpacing: "sm",
        horizontalSpacing: "md",
        highlightOnHover: true,
        highlightOnHoverColor: "gray.0",
        layout: "fixed",
      },
      styles: { th: { color: "var(--fg-muted)", fontWeight: 500 } },
    },
    Badge: {
      defaultProps: { variant: "light", tt: "none", fw: 600, fz: "xs", miw: "fit-content" },
    },
  },
});

const darker = (token: string): string => `color-mix(in srgb, var(--fg-${token}), black 15%)`;

/** What Mantine's variants make of one of its colours. */
function variants(
  name: string,
  tokens: { text: string; strong?: string; wash: string; fill: string },
): Record<string, string> {
  const { text, strong = text, wash, fill } = tokens;
  const prefix = `--mantine-color-${name}`;
  return {
    [`${prefix}-text`]: `var(--fg-${text})`,
    [`${prefix}-outline`]: `var(--fg-${text})`,
    [`${prefix}-filled`]: `var(--fg-${fill})`,
    [`${prefix}-filled-hover`]: darker(fill),
    [`${prefix}-light`]: `var(--fg-${wash})`,
    [`${prefix}-light-hover`]: `color-mix(in srgb, var(--fg-${wash}), var(--fg-${text}) 8%)`,
    [`${prefix}-light-color`]: `var(--fg-${strong})`,
  };
}

// The tokens change with the scheme, so Mantine's own choice of shades for the dark is overruled.
const COLOURS = {
  "--mantine-color-text": "var(--fg-ink)",
  "--mantine-color-bright": "var(--fg-ink)",
  "--mantine-color-default-color": "var(--fg-ink)",
  "--mantine-color-anchor": "var(--fg-accent)",
  "--mantine-color-placeholder": "var(--fg-placeholder)",
  // A menu's item takes this shade for its text.
  "--mantine-color-red-6": "var(--fg-danger)",
  "--mantine-color-error": "var(--fg-danger)",
  ...variants("pine", { text: "accent", strong: "pine-9", wash: "pine-1", fill: "accent-fill" }),
  ...variants("gray", { text: "muted", strong: "ink", wash: "stone-1", fill: "neutral-fill" }),
  ...variants("yellow", { text: "caution", wash: "caution-wash", fill: "caution-fill" }),
  ...variants("red", { text: "danger", wash: "danger-wash", fill: "danger-fill" }),
};

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: COLOURS,
  dark: COLOURS,
});
