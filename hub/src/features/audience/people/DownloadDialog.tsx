import { ExportPeopleDocument, unwrap } from "@formgate/client";
import { Checkbox, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { formatPeople } from "../../../ui/format";
import { FormDialog } from "../../../ui/FormDialog";
import { useAction } from "../../../ui/useAction";
import { useCurrentForm } from "../../forms/FormLayout";
import { allows } from "../../forms/tabs";
import { ClosedFormNotice } from "../links/ClosedFormNotice";
import type { Scope } from "./view";

interface Props {
  scope: Scope;
  count: number;
  withLinksAtFirst?: boolean;
  onClose: () => void;
}

export function DownloadDialog({ scope, count, withLinksAtFirst, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const mayHaveLinks = allows(useCurrentForm(), "SEND_PERSONAL_LINKS");
  const [withLinks, setWithLinks] = useState(withLinksAtFirst ?? false);
  const download = useAction(async () => {
    const reply = await mutate(ExportPeopleDocument, { input: { ...scope, withLinks } });
    location.assign(unwrap(reply.exportParticipants, "downloadUrl"));
    onClose();
  });
  return (
    <FormDialog
      title={`Download ${formatPeople(count)}`}
      submitLabel="Download CSV"
      action={download}
      onClose={onClose}
    >
      <Text size="sm">
        Everyone who matches the filters, with their state and all their values. You can edit the
        file and import it again.
      </Text>
      {mayHaveLinks && !scope.filter.isTest && (
        <Checkbox
          label="Include personal links"
          description="For sending them yourself. Real people who have no link get one. Whoever holds a link can answer as that person."
          checked={withLinks}
          onChange={(event) => setWithLinks(event.currentTarget.checked)}
        />
      )}
      {withLinks && <ClosedFormNotice />}
    </FormDialog>
  );
}
