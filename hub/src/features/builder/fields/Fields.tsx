import { Alert, Button, Divider, Stack } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Serializer, type JsonObjectProperty } from "survey-core";
import { PictureInput } from "../../library/PictureInput";
import { useBuilding, useSet } from "../building";
import { keyOf, modelOf, propertiesOf, propertyOf, read, type Holder } from "../definition/holders";
import { partAt } from "../definition/parts";
import { isWithin, plain, type Path } from "../definition/paths";
import { textOf, withText } from "../definition/texts";
import { DataListField, DefaultField, NameField, QuestionField } from "./AnswerFields";
import { ChoicesField } from "./ChoicesField";
import { ConditionField } from "./ConditionField";
import { ItemsField } from "./ItemsField";
import { LabelPoints } from "./LabelPoints";
import { labelFor } from "./labels";
import { layoutOf } from "./layout";
import { SetValueField } from "./SetValueField";
import { SimpleField } from "./SimpleField";
import { TextField } from "./TextField";

const EDITABLE =
  /^(string|text|html|file|color|number|boolean|switch|condition|expression|question_carryforward)$/;
// Other fields stand for these.
const LEFT_OUT =
  /^(locale|autoGenerate|rateCount|choiceValuesFromQuestion|choiceTextsFromQuestion)$/;

/** All the settings of a part, or of an item in one of its lists. */
export function Fields({ of }: { of: Holder }): ReactNode {
  const { form, findings } = useBuilding();
  const [showsMore, setShowsMore] = useState(false);
  const { content, logic } = layoutOf(of);
  const applies = (name: string): boolean => {
    const property = propertyOf(of, name);
    if (!property) return false;
    if (name === "choices" && of.json.dataList) return false;
    return read(of, name) !== undefined || !property.visibleIf || property.visibleIf(modelOf(of));
  };
  const first = [...content, ...logic];
  const more = propertiesOf(of)
    .filter(
      ({ name, type, visible, isSerializable }) =>
        visible &&
        isSerializable &&
        EDITABLE.test(type) &&
        !LEFT_OUT.test(name) &&
        !first.includes(name),
    )
    .map(({ name }) => name);
  const fields = (names: string[]): ReactNode =>
    [...new Set(names)].filter(applies).map((name) => <Field key={name} of={of} name={name} />);

  const isRule = logic.length === 0;
  const pathOf = (name: string): Path => [...of.path, keyOf(of, name)];
  const own = findings.filter(
    ({ path }) => isWithin(path, of.path) && partAt(form, path) === partAt(form, of.path),
  );
  // A setting with a finding comes out from under "More settings", and stays while it is mended.
  const [faulty, setFaulty] = useState<string[]>([]);
  const newlyFaulty = more.filter(
    (name) =>
      !showsMore && !faulty.includes(name) && own.some(({ path }) => isWithin(path, pathOf(name))),
  );
  if (newlyFaulty.length > 0) setFaulty([...faulty, ...newlyFaulty]);
  const rest = more.filter((name) => !faulty.includes(name));
  const inSight = [...first, ...faulty, ...(showsMore ? rest : [])].filter(applies).map(pathOf);
  const elsewhere = own.filter(({ path }) => !inSight.some((field) => isWithin(path, field)));
  return (
    <Stack gap="sm">
      {elsewhere.map(({ severity, message }, index) => (
        <Alert key={index} color={severity === "ERROR" ? "red" : "yellow"} p="xs" role="status">
          {message}
        </Alert>
      ))}
      {fields(content)}
      {(of.cellType ?? of.type) === "rating" && !of.json.rateValues && <LabelPoints of={of} />}
      {!isRule && <Divider my={4} />}
      {fields([...logic, ...faulty])}
      {!isRule && (
        <>
          <Button
            variant="subtle"
            color="gray"
            justify="start"
            size="compact-sm"
            aria-expanded={showsMore}
            leftSection={showsMore ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
            onClick={() => setShowsMore(!showsMore)}
          >
            More settings
          </Button>
          {showsMore && fields(rest)}
        </>
      )}
    </Stack>
  );
}

function Field({ of, name }: { of: Holder; name: string }): ReactNode {
  const { findings } = useBuilding();
  const set = useSet(of);
  const property = propertyOf(of, name) as JsonObjectProperty;
  const value = read(of, name);
  const messages = findings
    .filter(({ path }) => isWithin(path, [...of.path, keyOf(of, name)]))
    .map(({ message }) => message);
  const props = {
    of,
    label: labelFor(of, name),
    error: [...new Set(messages)].join(" ") || undefined,
  };

  if (name === "name") return <NameField {...props} name={name} />;
  if (name === "defaultValue") return <DefaultField {...props} name={name} />;
  if (name === "dataList") return <DataListField {...props} name={name} />;
  if (name === "setValue") return <SetValueField {...props} name={name} />;
  if (property.type.startsWith("question")) return <QuestionField {...props} name={name} />;
  if (property.className && Serializer.isDescendantOf(property.className, "itemvalue"))
    return <ChoicesField {...props} name={name} />;
  if (property.className || property.baseClassName)
    return (
      <ItemsField {...props} name={name}>
        {(item) => <Fields of={item} />}
      </ItemsField>
    );
  if (property.type === "condition")
    return (
      <ConditionField
        {...props}
        expression={plain(value)}
        onChange={(text) => set({ [name]: text || undefined })}
      />
    );
  if (property.type === "file")
    return (
      <PictureInput
        label={props.label}
        error={props.error}
        link={textOf(value)}
        onChange={(link) => set({ [name]: withText(value, link) })}
      />
    );
  if (property.isLocalizable || property.type === "expression")
    return (
      <TextField
        {...props}
        text={textOf(value)}
        placeholder={
          name === "title" && !/^(survey|page|panel)$/.test(of.type) ? plain(of.json.name) : ""
        }
        isCode={/^(expression|html)$/.test(property.type)}
        onChange={(text) => set({ [name]: withText(value, text) })}
      />
    );
  return <SimpleField {...props} name={name} property={property} />;
}
