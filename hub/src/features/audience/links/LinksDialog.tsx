import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { CopyField } from "../../../ui/CopyField";
import { formatCount } from "../../../ui/format";
import { saveCsv } from "../../../ui/saveFile";
import { useReturnFocus } from "../../../ui/useReturnFocus";
import { useCurrentForm } from "../../forms/FormLayout";
import { MATCH_KEYS } from "../matchKeys";
import type { Audience } from "../overview";
import { ClosedFormNotice } from "./ClosedFormNotice";

export interface Links {
  kind: "personal" | "test";
  links: { url: string; participant: { id: string; identifier: string } }[];
}

export const LINK_NOTES = {
  personal:
    "Whoever holds a personal link can answer as that person, and see what they have saved. It works until you revoke it.",
  withheld:
    "A personal link shows that person's answers, so only those who may read responses can get or send one.",
  test: "A test link opens one test response with that person's values, for 7 days, and needs no account. It is shown only now, but you can create more.",
};

export function LinksDialog(props: Links & { audience: Audience; onClose: () => void }): ReactNode {
  const { kind, links, audience, onClose } = props;
  const form = useCurrentForm();
  useReturnFocus();
  const download = (): void =>
    saveCsv(`${form.name} ${kind} links`, [
      [MATCH_KEYS[audience.matchKey].variableName, "link"],
      ...links.map(({ participant, url }) => [participant.identifier, url]),
    ]);
  return (
    <Modal
      opened
      title={formatCount(links.length, `${kind} link`)}
      size={560}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      <Stack>
        <Text size="sm">{LINK_NOTES[kind]}</Text>
        {kind === "personal" && <ClosedFormNotice />}
        <Stack gap="xs" mah="45vh" p={2} style={{ overflowY: "auto" }}>
          {links.map(({ participant: { id, identifier }, url }) => (
            <div key={id}>
              <Text size="sm" fw={600} truncate>
                {identifier}
              </Text>
              <CopyField label={`Link for ${identifier}`} value={url} />
            </div>
          ))}
        </Stack>
        <Group justify="flex-end">
          <Button variant="default" leftSection={<Download size={16} />} onClick={download}>
            Download CSV
          </Button>
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
