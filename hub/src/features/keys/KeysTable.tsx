import { check, RevokeApiKeyDocument, type ApiKeyFieldsFragment as ApiKey } from "@formgate/client";
import { Badge, Code, Group, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { formatTime } from "../../ui/format";
import { ListTable, type Column } from "../../ui/ListTable";
import { RowMenu } from "../../ui/RowMenu";
import { KeyDialog } from "./KeyDialog";

const OWNER: Column<ApiKey> = { title: "Owner", width: "20%", cell: ({ owner }) => owner.email };
const COLUMNS: Column<ApiKey>[] = [
  {
    title: "Last used",
    width: 190,
    cell: ({ lastUsedAt, lastUsedFrom }) => (
      <>
        {lastUsedAt ? formatTime(lastUsedAt) : "Never used"}
        <Text inherit c="dimmed">
          {lastUsedFrom}
        </Text>
      </>
    ),
    narrow: ({ lastUsedAt }) => (lastUsedAt ? `Used ${formatTime(lastUsedAt)}` : "Never used"),
  },
  {
    title: "Ends",
    width: 190,
    cell: (key) => endOf(key) ?? "Never",
    narrow: (key) => `${key.isActive ? "Ends" : "Ended"} ${endOf(key) ?? "never"}`,
  },
];

function endOf({ revokedAt, expiresAt }: ApiKey): string | null {
  const end = revokedAt ?? expiresAt;
  return end && formatTime(end);
}

export function KeysTable({
  keys,
  showsOwner,
}: {
  keys: ApiKey[];
  showsOwner?: boolean;
}): ReactNode {
  const mutate = useMutate();
  const [step, setStep] = useState<{ to: "edit" | "revoke"; key: ApiKey }>();
  const close = (): void => setStep(undefined);
  return (
    <>
      <ListTable
        title="Key"
        rows={keys}
        name={({ name, hint, isActive, revokedAt }) => (
          <Group gap="0 0.5rem">
            {name}
            <Code fw={400}>{hint}…</Code>
            {!isActive && <Badge color="red">{revokedAt ? "Revoked" : "Expired"}</Badge>}
          </Group>
        )}
        detail={({ permissions }) => permissions.join(", ")}
        columns={showsOwner ? [OWNER, ...COLUMNS] : COLUMNS}
        actions={(key) => (
          <RowMenu
            name={key.name}
            actions={[
              {
                label: "Edit",
                isAllowed: key.allowedActions.includes("EDIT"),
                onClick: () => setStep({ to: "edit", key }),
              },
              {
                label: "Revoke",
                isAllowed: key.allowedActions.includes("REVOKE"),
                isDestructive: true,
                onClick: () => setStep({ to: "revoke", key }),
              },
            ]}
          />
        )}
      />
      {step?.to === "edit" && <KeyDialog apiKey={step.key} onClose={close} />}
      {step?.to === "revoke" && (
        <ConfirmAction
          title="Revoke this key?"
          confirmLabel="Revoke key"
          text={`Whatever uses “${step.key.name}” is refused from its next request. Invitations that it sent are canceled, and links that it made show no more answers. This cannot be undone.`}
          perform={async () =>
            check((await mutate(RevokeApiKeyDocument, { input: { id: step.key.id } })).revokeApiKey)
          }
          onClose={close}
        />
      )}
    </>
  );
}
