import { Button, CloseButton, Input, Menu, Stack, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { JsonObject } from "../../../survey/json";
import classes from "../builder.module.css";
import { useBuilding, useSet } from "../building";
import { itemsOf, keyOf, read, takesCheck, type Holder } from "../definition/holders";
import { freeName, takenNames } from "../definition/names";
import { indexOf, titleOf } from "../definition/parts";
import { isWithin, listOf, plain } from "../definition/paths";
import { nounOf } from "./labels";
import { ADDITIONS } from "./layout";
import type { FieldProps } from "./props";
import { useReordering } from "./useReordering";

interface Props extends FieldProps {
  children: (item: Holder) => ReactNode;
}

/** A list of things with settings of their own, such as columns or checks. One is open at a time. */
export function ItemsField({ of, name, label, children }: Props): ReactNode {
  const { form, published, findings } = useBuilding();
  const set = useSet(of);
  const list = listOf(read(of, name));
  const [open, setOpen] = useState<number>();
  const replace = (items: unknown[], opened?: number): void => {
    set({ [name]: items.length > 0 ? items : undefined });
    setOpen(opened);
  };
  const reordering = useReordering(list, replace);
  const add = (item: JsonObject): void => replace([...list, item], list.length);
  const noun = nounOf(label);
  const kinds = ADDITIONS[name];
  const items = itemsOf(of, name);
  const own = findings.filter(({ path }) => isWithin(path, [...of.path, keyOf(of, name)]));
  /** Without an item, what is wrong with the list itself. */
  const errorOf = (item?: Holder): ReactNode => {
    const messages = own
      .filter(({ path }) => items.find((each) => isWithin(path, each.path)) === item)
      .map(({ message }) => message);
    return messages.length > 0 && <Input.Error>{[...new Set(messages)].join(" ")}</Input.Error>;
  };
  const addButton = (onClick?: () => void): ReactNode => (
    <Button variant="light" size="compact-sm" leftSection={<Plus size={14} />} onClick={onClick}>
      Add a {noun}
    </Button>
  );

  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Input.Label component="div">{label}</Input.Label>
      {items.map((item) => {
        const index = indexOf(item);
        const title = kinds ? (kinds[item.type]?.[0] ?? plain(item.json.type)) : titleOf(item);
        const Arrow = open === index ? ChevronDown : ChevronRight;
        return (
          <div key={index} className={classes.item} {...reordering.row(index)}>
            <div>
              {reordering.handle(index, title)}
              <UnstyledButton
                aria-expanded={open === index}
                onClick={() => setOpen(open === index ? undefined : index)}
              >
                <Arrow size={14} />
                <Text span size="sm" truncate>
                  {title}{" "}
                  {kinds && open !== index && (
                    <Text span inherit c="dimmed">
                      {gistOf(item)}
                    </Text>
                  )}
                </Text>
              </UnstyledButton>
              <CloseButton
                aria-label={`Remove ${title}`}
                onClick={() => replace(list.toSpliced(index, 1))}
              />
            </div>
            {open === index ? children(item) : errorOf(item)}
          </div>
        );
      })}
      {errorOf()}
      <div>
        {kinds ? (
          <Menu position="bottom-start">
            <Menu.Target>{addButton()}</Menu.Target>
            <Menu.Dropdown>
              {Object.entries(kinds)
                .filter(([type]) => takesCheck(of, type))
                .map(([type, [words, starter]]) => (
                  <Menu.Item key={type} onClick={() => add(starter)}>
                    {words}
                  </Menu.Item>
                ))}
            </Menu.Dropdown>
          </Menu>
        ) : (
          addButton(() =>
            add({
              name: freeName(noun.split(" ").at(-1) ?? noun, takenNames(form.json, published)),
              cellType: name === "columns" ? "text" : undefined,
            }),
          )
        )}
      </div>
    </Stack>
  );
}

/** What tells one folded rule or check from another. */
function gistOf({ type, json }: Holder): string {
  const target = plain(json.gotoName ?? json.setToName);
  const condition = plain(json.expression);
  if (!type.endsWith("trigger")) return condition || plain(json.regex);
  if (!condition) return "(does nothing without a condition)";
  return `${target && `(${target}) `}if ${condition}`;
}
