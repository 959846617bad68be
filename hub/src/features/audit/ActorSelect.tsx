import { UsersDocument, type AuditEntryFieldsFragment as Entry } from "@formgate/client";
import { NativeSelect, type BoxProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { useCan } from "../sessions/viewer";

interface Props extends BoxProps {
  /** Those on screen. Their actors are offered too: visitors and former members are in no list. */
  entries: Entry[];
  value: string;
  onChange: (actorId: string) => void;
}

export function ActorSelect(props: Props): ReactNode {
  const can = useCan();
  return can("tenant.users.view") ? <WithMembers {...props} /> : <Select members={[]} {...props} />;
}

function WithMembers(props: Props): ReactNode {
  const { data } = useLoad(UsersDocument, {
    sort: { by: "LAST_SIGN_IN_AT", direction: "DESC" },
    page: { size: 100 },
  });
  return <Select members={data?.users.items ?? []} {...props} />;
}

function Select({
  members,
  entries,
  value,
  onChange,
  ...box
}: Props & { members: { id: string; email: string }[] }): ReactNode {
  const labels = new Map(value ? [[value, "The chosen person"]] : []);
  for (const { actor } of entries)
    if (actor.userId) labels.set(actor.userId, actor.email ?? "Erased account");
  for (const { id, email } of members) labels.set(id, email);
  const options = [...labels]
    .map(([id, label]) => ({ value: id, label }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return (
    <NativeSelect
      aria-label="Done by"
      {...box}
      data={[{ value: "", label: "Anyone" }, ...options]}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
