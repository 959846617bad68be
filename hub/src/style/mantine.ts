import { createTheme, type CSSVariablesResolver, type MantineColorsTuple } from "@mantine/core";

function shades(name: string): MantineColorsTuple {
  const shade = (_: unknown, step: number): string => `var(--fg-${name}-${step})`;
  return Array.from({ length: 10 }, shade) as unknown as MantineColorsTuple;
}

/** Hands the tokens of theme.css to Mantine, and sets the defaults that every screen shares. */
export const theme = createTheme({
  colors: { pine: shades("pine"), gray: shades("stone") },
  primaryColor: "pine",
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: "var(--fg-font)",
  headings: {
    fontFamily: "var(--fg-heading-font)",
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.75rem" },
      h2: { fontSize: "1.25rem" },
      h3: { fontSize: "1.05rem" },
    },
  },
  components: {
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

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  dark: {},
  light: {
    "--mantine-color-text": "var(--fg-ink)",
    "--mantine-color-error": "var(--fg-danger)",
    "--mantine-color-red-filled": "var(--fg-danger)",
    "--mantine-color-red-light": "var(--fg-danger-wash)",
    "--mantine-color-red-light-color": "var(--fg-danger)",
    "--mantine-color-yellow-light": "var(--fg-caution-wash)",
    "--mantine-color-yellow-light-color": "var(--fg-caution)",
  },
});
