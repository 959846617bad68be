import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { settings, type JsonObjectProperty } from "survey-core";
import type { JsonObject } from "../../../survey/json";
import { inputOfType } from "../../../ui/fields";
import { useSet } from "../building";
import { modelOf, read } from "../definition/holders";
import { plain } from "../definition/paths";
import { inWords } from "./labels";
import type { FieldProps } from "./props";

const MOST_SMILEYS = 10;

/** A tick, a menu, a number or a line of text, as SurveyJS describes the property. */
export function SimpleField({
  of,
  name,
  property,
  ...props
}: FieldProps & { property: JsonObjectProperty }): ReactNode {
  const set = useSet(of);
  const model = modelOf(of);
  const written = read(of, name);
  // A model outside a survey doesn't take every number, such as a count of entries.
  const effective =
    property.type === "number" && typeof written === "number"
      ? written
      : (model as unknown as Record<string, unknown>)[name];
  const write = (value: unknown): void => {
    // A rating's count would overrule its new ends.
    const ends = /^rate(Min|Max|Step)$/.test(name) && "rateCount" in of.json;
    set({
      ...(ends && { rateCount: undefined, rateMax: model.getPropertyValue("rateMax") as unknown }),
      [name]: value,
    });
  };
  // Left out, a column's type is its matrix's, whatever the default.
  const choose = (value: unknown): void =>
    write(name !== "cellType" && property.isDefaultValueByObj(model, value) ? undefined : value);

  const choices = ((property.getChoices(model) as unknown[] | null) ?? []).filter(
    (each) => typeof each !== "object",
  );
  if (choices.length > 0) {
    const all = new Map([effective, ...choices].map((each) => [plain(each), each]));
    const keys = [...new Set([...choices, effective].map(plain))];
    return (
      <NativeSelect
        {...props}
        data={keys.map((value) => ({ value, label: inWords(value) || "Default" }))}
        value={plain(effective)}
        onChange={({ currentTarget }) => choose(all.get(currentTarget.value))}
      />
    );
  }
  if (/^(boolean|switch)$/.test(property.type))
    return (
      <Checkbox
        {...props}
        checked={!!effective}
        onChange={({ currentTarget }) => choose(currentTarget.checked)}
      />
    );
  // A text question's limits are of the kind that it asks for.
  const isLimit = /^(min|max)$/.test(name) && property.type === "string";
  const type = isLimit
    ? plain(of.json.inputType).replace("range", "number")
    : property.type === "number"
      ? "number"
      : "text";
  return (
    <TextInput
      {...props}
      error={props.error ?? (name === "rateMax" && problemWithScale(of.json))}
      {...inputOfType(type)}
      step="any"
      placeholder={
        written === undefined && effective !== -1 && effective ? plain(effective) : undefined
      }
      value={typeof written === "number" ? written : plain(written)}
      onChange={({ currentTarget: input }) =>
        write(input.value ? (type === "number" ? input.valueAsNumber : input.value) : undefined)
      }
    />
  );
}

/** SurveyJS cuts a scale short without a word. */
function problemWithScale({
  rateMin = 1,
  rateMax = 5,
  rateStep = 1,
  rateType,
}: JsonObject): string | undefined {
  const points = Math.floor((Number(rateMax) - Number(rateMin)) / Number(rateStep)) + 1;
  const most = rateType === "smileys" ? MOST_SMILEYS : settings.ratingMaximumRateValueCount;
  if (points < 2) return "It must be above where the scale starts.";
  return points > most
    ? `This scale has at most ${most} points. A slider can have more.`
    : undefined;
}
