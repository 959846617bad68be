import { Button, CloseButton, Group, Input, Stack, Textarea, TextInput } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { PictureInput } from "../../library/PictureInput";
import classes from "../builder.module.css";
import { useSet } from "../building";
import { choicesIn, labelOf, parseChoices, typedValue } from "../definition/choices";
import { itemsOf, read, type Holder } from "../definition/holders";
import { indexOf } from "../definition/parts";
import { listOf, plain } from "../definition/paths";
import { textOf, withText } from "../definition/texts";
import { CommitInput } from "./CommitInput";
import { nounOf } from "./labels";
import type { FieldProps } from "./props";
import { usePending } from "./usePending";
import { useReordering } from "./useReordering";

// Each is two fields, and a list of countries would slow the typing down.
const SHOWN_AT_FIRST = 30;

/** Choices, or a matrix's rows or columns. Relabelling one keeps the value that answers store. */
export function ChoicesField({ of, name, label, error }: FieldProps): ReactNode {
  const set = useSet(of);
  const list = listOf(read(of, name));
  const items = itemsOf(of, name);
  const noun = nounOf(label);
  const [wantsValues, setWantsValues] = useState<boolean>();
  const showsValues = wantsValues ?? items.some((item) => labelOf(item) !== plain(item.json.value));
  const [showsAll, setShowsAll] = useState(false);
  const [typed, setTyped] = useState("");
  const [repeated, setRepeated] = useState<string[]>([]);
  const reordering = useReordering(list, (moved) => set({ [name]: moved }));
  const add = (lines: string): void => {
    const parsed = parseChoices(lines, choicesIn(of, name));
    if (parsed.added.length > 0) set({ [name]: [...list, ...parsed.added] });
    setRepeated(parsed.repeated);
    setTyped("");
  };
  const pending = usePending(!!typed, () => add(typed));

  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Group justify="space-between">
        <Input.Label component="div">{label}</Input.Label>
        {items.length > 0 && (
          <Button
            variant="subtle"
            color="gray"
            size="compact-xs"
            onClick={() => setWantsValues(!showsValues)}
          >
            {showsValues ? "Hide stored values" : "Show stored values"}
          </Button>
        )}
      </Group>
      {items.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((item) => {
        const index = indexOf(item);
        const called = `${noun} ${index + 1}`;
        return (
          <div key={index} className={classes.choice} {...reordering.row(index)}>
            {reordering.handle(index, called)}
            <ChoiceInputs
              item={item}
              others={items}
              called={called}
              showsValue={showsValues}
              onFocus={() => setWantsValues(showsValues)}
            />
            <CloseButton
              aria-label={`Remove ${called}`}
              onClick={() => set({ [name]: list.toSpliced(index, 1) })}
            />
          </div>
        );
      })}
      {items.length > SHOWN_AT_FIRST && !showsAll && (
        <Button variant="subtle" size="compact-sm" onClick={() => setShowsAll(true)}>
          Show all {items.length}
        </Button>
      )}
      <Textarea
        aria-label={`Add a ${noun}`}
        placeholder={`Type a ${noun} and press Enter, or paste a list`}
        data-adds
        autosize
        value={typed}
        error={repeated.length > 0 ? `Already there: ${repeated.slice(0, 5).join(", ")}` : error}
        onChange={({ currentTarget: { value } }) =>
          value.includes("\n") ? add(value) : setTyped(value)
        }
        {...pending}
      />
    </Stack>
  );
}

interface InputsProps {
  item: Holder;
  others: Holder[];
  called: string;
  showsValue: boolean;
  onFocus: () => void;
}

function ChoiceInputs({ item, others, called, showsValue, onFocus }: InputsProps): ReactNode {
  const set = useSet(item);
  const { value, text, imageLink } = item.json;
  // An emptied label would otherwise fill with the value, in the middle of retyping it.
  const [isEmptied, setEmptied] = useState(false);
  const setValue = (typed: string): string | undefined => {
    const next = typed.trim();
    if (!next || next.includes("|")) return "It needs a value, without a bar.";
    if (
      others.some(
        (other) => other !== item && plain(other.json.value).toLowerCase() === next.toLowerCase(),
      )
    )
      return "Another has this value.";
    set({
      value: typedValue(next),
      text: withText(text, labelOf(item) === next ? "" : labelOf(item)),
    });
    return undefined;
  };
  return (
    <div>
      <TextInput
        aria-label={`Label of ${called}`}
        placeholder={plain(value)}
        value={isEmptied ? textOf(text) : labelOf(item)}
        onFocus={onFocus}
        onBlur={() => setEmptied(false)}
        onChange={({ currentTarget }) => {
          setEmptied(!currentTarget.value);
          set({ text: withText(text, currentTarget.value === value ? "" : currentTarget.value) });
        }}
      />
      {showsValue && (
        <CommitInput
          aria-label={`Value of ${called}`}
          classNames={{ input: classes.code }}
          value={plain(value)}
          onCommit={setValue}
        />
      )}
      {item.type === "imageitemvalue" && (
        <PictureInput
          label={`Image of ${called}`}
          isCompact
          link={textOf(imageLink)}
          onChange={(link) => set({ imageLink: withText(imageLink, link) })}
        />
      )}
    </div>
  );
}
