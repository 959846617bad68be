import {
  check,
  RevokeSubmissionLinkDocument,
  SubmissionLinksDocument,
  type LinkGrant,
  type SubmissionLinkFieldsFragment as Link,
} from "@formgate/client";
import { Button, Group, Stack, Text } from "@mantine/core";
import { Link2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLoad, useMutate } from "../../../app/api";
import { ConfirmAction } from "../../../ui/ConfirmAction";
import { formatTime } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { SecretDialog } from "../../../ui/SecretDialog";
import { NoRows } from "../../../ui/Section";
import type { FullResponse } from "../detail/response";
import { NewLink } from "./NewLink";

const LINKS = ["SubmissionLink"];
const grantList = new Intl.ListFormat("en-GB");

interface Props {
  response: FullResponse;
  /** Begins with the dialog for a new link that may edit. */
  offersEditLink: boolean;
}

export function Links({ response, offersEditLink }: Props): ReactNode {
  const mutate = useMutate();
  const load = useLoad(SubmissionLinksDocument, { id: response.id }, LINKS);
  const [wanted, setWanted] = useState<LinkGrant[] | undefined>(
    offersEditLink ? ["EDIT"] : undefined,
  );
  const [url, setUrl] = useState<string>();
  const [doomed, setDoomed] = useState<Link>();
  const revoke = async ({ id }: Link): Promise<void> =>
    check((await mutate(RevokeSubmissionLinkDocument, { input: { id } })).revokeSubmissionLink);
  const mayRevoke = ({ isLive, isOrphaned, grants }: Link): boolean =>
    (isLive || isOrphaned) && grants.every((grant) => response.allowedActions.includes(grant));

  return (
    <Stack>
      <Group justify="space-between" gap="xs">
        <Text size="sm" c="dimmed" flex="1 1 14rem">
          {response.deletedAt
            ? "Its links don't work while it is in the trash."
            : "A link opens this one response to someone without an account."}
        </Text>
        {!response.deletedAt && (
          <Button
            variant="default"
            size="xs"
            leftSection={<Link2 size={14} />}
            onClick={() => setWanted([])}
          >
            New link
          </Button>
        )}
      </Group>
      <Loaded load={load}>
        {({ submission }) =>
          submission?.links.length ? (
            submission.links.map((link) => (
              <Group
                key={link.id}
                role="group"
                aria-label={nameOf(link)}
                justify="space-between"
                wrap="nowrap"
              >
                <div style={{ overflowWrap: "anywhere" }}>
                  <Text size="sm" fw={600} c={link.isLive ? undefined : "dimmed"}>
                    {nameOf(link)}
                  </Text>
                  <Text size="sm" c="dimmed">
                    To {grantList.format(link.grants).toLowerCase()} · {endOf(link)}
                  </Text>
                </div>
                {mayRevoke(link) && (
                  <Button
                    variant="subtle"
                    color="red"
                    size="xs"
                    flex="none"
                    onClick={() => setDoomed(link)}
                  >
                    Revoke
                  </Button>
                )}
              </Group>
            ))
          ) : (
            <NoRows>No links yet.</NoRows>
          )
        }
      </Loaded>
      {wanted && (
        <NewLink
          response={response}
          grants={wanted}
          onCreated={setUrl}
          onClose={() => setWanted(undefined)}
        />
      )}
      {url && (
        <SecretDialog
          title="The link is ready"
          label="Link"
          secret={url}
          onDone={() => setUrl(undefined)}
        >
          Whoever has it can use it, until it expires, is revoked, or you lose your own access.
        </SecretDialog>
      )}
      {doomed && (
        <ConfirmAction
          title="Revoke this link?"
          confirmLabel="Revoke link"
          text={`“${nameOf(doomed)}” stops working at once, for anyone who has it open too.`}
          perform={() => revoke(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Stack>
  );
}

function nameOf({ note, createdAt }: Link): string {
  return note ?? `Link of ${formatTime(createdAt)}`;
}

function endOf({ revokedAt, isOrphaned, isLive, expiresAt }: Link): string {
  if (revokedAt) return `Revoked ${formatTime(revokedAt)}`;
  if (isOrphaned) return "Ended with its maker's access";
  return `${isLive ? "Expires" : "Expired"} ${formatTime(expiresAt)}`;
}
