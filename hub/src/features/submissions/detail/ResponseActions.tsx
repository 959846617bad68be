import { SubmissionArchiveDocument, type SubmissionAction } from "@formgate/client";
import { Button, Group } from "@mantine/core";
import { Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { request } from "../../../app/api";
import { ConfirmAction, type Confirmation } from "../../../ui/ConfirmAction";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import { RowMenu } from "../../../ui/RowMenu";
import { useAction } from "../../../ui/useAction";
import { deleting, erasing } from "../bulk/confirmations";
import { StatusMenus } from "../bulk/StatusMenus";
import { useBulk } from "../bulk/useBulk";
import { responsePath, type CameFrom } from "../paths";
import type { Statuses } from "../statuses";
import type { FullResponse } from "./response";

interface Props {
  response: FullResponse;
  statuses: Statuses;
  cameFrom: CameFrom | undefined;
  onGone: () => void;
}

export function ResponseActions({ response, statuses, cameFrom, onGone }: Props): ReactNode {
  const { id, form } = response;
  const navigate = useNavigate();
  const bulk = useBulk();
  const [asked, ask] = useState<Confirmation>();
  const may = (action: SubmissionAction): boolean => response.allowedActions.includes(action);
  const restore = useAction(() => bulk.restore([id]));
  const download = useAction(async () => {
    const url = (await request(SubmissionArchiveDocument, { id })).submission?.archiveUrl;
    if (!url) throw new Error("This response can no longer be exported.");
    location.assign(url);
  });
  const edit = (): void =>
    void navigate(`${responsePath(form.id, id)}/edit`, { state: { cameFrom } });
  if (response.allowedActions.every((action) => action === "VIEW")) return null;

  return (
    <>
      <Group gap="xs" className="screen-only">
        {may("EDIT") && (
          <>
            <Button variant="light" size="xs" leftSection={<Pencil size={14} />} onClick={edit}>
              Edit answers
            </Button>
            <StatusMenus rows={[response]} statuses={statuses} />
          </>
        )}
        {may("RESTORE") && (
          <Button variant="light" size="xs" loading={restore.isPending} onClick={restore.run}>
            Restore
          </Button>
        )}
        <RowMenu
          name="this response"
          actions={[
            { label: "Download as a ZIP", isAllowed: may("EXPORT"), onClick: download.run },
            {
              label: "Delete",
              isAllowed: may("DELETE"),
              isDestructive: true,
              onClick: () => ask({ ...deleting(1), perform: () => bulk.remove([id]).then(onGone) }),
            },
            {
              label: "Erase",
              isAllowed: may("ERASE"),
              isDestructive: true,
              onClick: () => ask({ ...erasing(1), perform: () => bulk.erase([id]).then(onGone) }),
            },
          ]}
        />
      </Group>
      <ErrorAlert error={restore.error ?? download.error} />
      {asked && <ConfirmAction {...asked} onClose={() => ask(undefined)} />}
    </>
  );
}
