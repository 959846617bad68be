import { SubmissionDocument } from "@formgate/client";
import { Alert, Group, Stack, Tabs, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useLoad } from "../../../app/api";
import { formatTime } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { useCurrentForm } from "../../forms/FormLayout";
import { FileValue, UploadsContext } from "../files/FileValue";
import { Links } from "../links/Links";
import type { CameFrom } from "../paths";
import { ReviewBadge, StatusBadges } from "../StatusBadges";
import { useStatuses } from "../statuses";
import { CHANGE_REPLIES, useReloadOnErasure } from "../useChanges";
import { Answers } from "./Answers";
import classes from "./detail.module.css";
import { History } from "./History";
import { PersonValues } from "./PersonValues";
import type { FullResponse } from "./response";
import { ResponseActions } from "./ResponseActions";
import { ResponseFacts } from "./ResponseFacts";

interface Props {
  cameFrom: CameFrom | undefined;
  /** It was deleted or erased from here. */
  onGone: () => void;
  /** It was just prefilled for someone, who needs a link to it. */
  isHandedOver?: boolean;
}

export function SubmissionDetail({ id, ...props }: Props & { id: string }): ReactNode {
  const form = useCurrentForm();
  const load = useLoad(SubmissionDocument, { id }, CHANGE_REPLIES);
  useReloadOnErasure(form.id, id, load);
  return (
    <Loaded load={load}>
      {({ submission }) =>
        submission?.form.id === form.id ? (
          <UploadsContext value={submission.uploads}>
            <Detail response={submission} {...props} />
          </UploadsContext>
        ) : (
          <Text>This response does not exist.</Text>
        )
      }
    </Loaded>
  );
}

function Detail({
  response,
  isHandedOver = false,
  ...props
}: Props & { response: FullResponse }): ReactNode {
  const statuses = useStatuses();
  const [tab, setTab] = useState<string | null>(isHandedOver ? "links" : "answers");
  const [offersLink, setOffersLink] = useState(isHandedOver);
  const { uploads, deletedAt } = response;

  return (
    <>
      {deletedAt && (
        <Alert color="yellow" title="In the trash">
          It was deleted on {formatTime(deletedAt)}, and is erased 30 days after that.
        </Alert>
      )}
      <Group gap={4}>
        <StatusBadges submission={response} statuses={statuses} />
        <ReviewBadge status={response.reviewStatus} />
      </Group>
      <ResponseActions response={response} statuses={statuses} {...props} />
      <ResponseFacts response={response} />
      <PersonValues response={response} />
      <Tabs
        value={tab}
        onChange={(chosen) => {
          setTab(chosen);
          setOffersLink(false);
        }}
      >
        <Tabs.List mb="md" className="screen-only">
          <Tabs.Tab value="answers" px="sm">
            Answers
          </Tabs.Tab>
          {uploads.length > 0 && (
            <Tabs.Tab value="files" px="sm">
              Files
            </Tabs.Tab>
          )}
          <Tabs.Tab value="history" px="sm">
            History
          </Tabs.Tab>
          <Tabs.Tab value="links" px="sm">
            Links
          </Tabs.Tab>
        </Tabs.List>
        {tab && tab !== "answers" && (
          <Tabs.Panel value={tab} className="screen-only">
            {tab === "files" && (
              <Stack style={{ overflowWrap: "anywhere" }}>
                {uploads.map((upload) => (
                  <FileValue key={upload.id} file={upload} />
                ))}
              </Stack>
            )}
            {/* A change that was under way when it first loaded would not reload it. */}
            {tab === "history" && (
              <History key={response.revision} response={response} statuses={statuses} />
            )}
            {tab === "links" && <Links response={response} offersEditLink={offersLink} />}
          </Tabs.Panel>
        )}
        <div
          role="tabpanel"
          aria-label="Answers"
          className={tab === "answers" ? undefined : classes.printOnly}
        >
          <Answers response={response} />
        </div>
      </Tabs>
    </>
  );
}
