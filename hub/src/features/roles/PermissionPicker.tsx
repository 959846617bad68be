import { PermissionsDocument, type PermissionFieldsFragment as Permission } from "@formgate/client";
import { Box, Checkbox, Input, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { Loaded } from "../../ui/Loaded";
import { useUser } from "../sessions/viewer";

interface Props {
  purpose: "role" | "key";
  value: string[];
  error?: ReactNode;
  /** Without it, the picker is read-only. */
  onChange?: (value: string[]) => void;
}

export function PermissionPicker({ purpose, value, error, onChange }: Props): ReactNode {
  const held = useUser().permissions;
  return (
    <Input.Wrapper
      label="Permissions"
      labelElement="div"
      description={
        onChange && "Ticking one also ticks what it needs. You can give only those that you hold."
      }
      error={error}
    >
      <Loaded load={useLoad(PermissionsDocument, {})}>
        {({ permissions }) => {
          const offered = permissions.filter(
            ({ name, isForRoles }) =>
              isForRoles || (purpose === "key" && [...held, ...value].includes(name)),
          );
          return (
            <Box mb="xs" style={{ columns: "15rem" }}>
              {[...new Set(offered.map(({ group }) => group))].map((group) => (
                <Stack
                  key={group}
                  role="group"
                  aria-label={group}
                  gap={6}
                  pt="sm"
                  style={{ breakInside: "avoid" }}
                >
                  <Text size="sm" fw={600} c="dimmed">
                    {group}
                  </Text>
                  {offered
                    .filter((permission) => permission.group === group)
                    .map(({ name, description }) => (
                      <Checkbox
                        key={name}
                        label={description}
                        description={name}
                        styles={{ description: { marginTop: 0 } }}
                        checked={value.includes(name)}
                        aria-readonly={!onChange}
                        disabled={!value.includes(name) && !(onChange && held.includes(name))}
                        onChange={() => onChange?.(toggled(permissions, value, name))}
                      />
                    ))}
                </Stack>
              ))}
            </Box>
          );
        }}
      </Loaded>
    </Input.Wrapper>
  );
}

/** Ticking brings what it needs along, and unticking takes what needs it. */
function toggled(catalogue: Permission[], chosen: string[], name: string): string[] {
  const withNeeds = (one: string): string[] => [
    one,
    ...(catalogue.find((permission) => permission.name === one)?.needs ?? []).flatMap(withNeeds),
  ];
  return chosen.includes(name)
    ? chosen.filter((one) => !withNeeds(one).includes(name))
    : [...new Set([...chosen, ...withNeeds(name)])];
}
