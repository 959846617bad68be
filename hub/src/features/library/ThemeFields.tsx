import { ColorInput, NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { isJsonObject, type JsonObject } from "../../survey/json";
import { PictureInput } from "./PictureInput";
import { ACCENT, BACKGROUND } from "./shelves";

const COLOURS = {
  "Accent colour": ACCENT,
  Background: BACKGROUND,
  "Text colour": "--sjs2-color-fg-basic-primary",
};
const SWATCHES = [
  "#1f6354",
  "#1d4ed8",
  "#6d28d9",
  "#be185d",
  "#c2410c",
  "#1e2421",
  "#ffffff",
  "#f4f4f5",
  "#eff6ff",
  "#f5f3ff",
  "#fdf2f8",
  "#fff7ed",
];

const SELECTS: { label: string; variables: string[]; options: Record<string, string> }[] = [
  {
    label: "Corners",
    variables: ["--sjs2-base-unit-radius"],
    options: { Square: "0px", Slight: "4px", Round: "12px", "Very round": "16px" },
  },
  {
    label: "Font",
    variables: [
      "--sjs2-typography-font-family-text",
      "--sjs2-typography-font-family-component-survey-header-title",
    ],
    options: {
      "The device's own": "system-ui, sans-serif",
      Serif: "Charter, Georgia, serif",
      Typewriter: "ui-monospace, monospace",
    },
  },
];

interface Props {
  theme: JsonObject;
  disabled: boolean;
  onChange: (theme: JsonObject) => void;
}

export function ThemeFields({ theme, disabled, onChange }: Props): ReactNode {
  const variables: JsonObject = isJsonObject(theme.cssVariables) ? theme.cssVariables : {};
  const valueOf = (name = ""): string =>
    typeof variables[name] === "string" ? variables[name] : "";
  const set = (names: string[], value: string): void => {
    const changed = { ...variables, ...Object.fromEntries(names.map((name) => [name, value])) };
    const kept = Object.entries(changed).filter(([, each]) => each !== "");
    onChange({ ...theme, cssVariables: Object.fromEntries(kept) });
  };
  return (
    <>
      {Object.entries(COLOURS).map(([label, name]) => (
        <ColorInput
          key={name}
          label={label}
          placeholder="Default"
          swatches={SWATCHES}
          swatchesPerRow={6}
          withEyeDropper={false}
          fixOnBlur={false}
          disabled={disabled}
          value={valueOf(name)}
          error={valueOf(name) && !CSS.supports("color", valueOf(name)) && "This is not a colour."}
          onChange={(value) => set([name], value)}
        />
      ))}
      {SELECTS.map(({ label, variables: names, options }) => {
        const current = valueOf(names[0]);
        const known = Object.entries({ Default: "", ...options }).map(([label, value]) => ({
          label,
          value,
        }));
        return (
          <NativeSelect
            key={label}
            label={label}
            data={known.some(({ value }) => value === current) ? known : [...known, current]}
            disabled={disabled}
            value={current}
            onChange={(event) => set(names, event.currentTarget.value)}
          />
        );
      })}
      <PictureInput
        label="Background picture"
        link={typeof theme.backgroundImage === "string" ? theme.backgroundImage : ""}
        disabled={disabled}
        onChange={(link) => onChange({ ...theme, backgroundImage: link || undefined })}
      />
    </>
  );
}
