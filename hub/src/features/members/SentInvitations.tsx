import { InvitationsDocument } from "@formgate/client";
import { Alert, List } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { formatCount } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";

const SHOWN = 10;

interface Props {
  senderId: string;
  /** What becomes of them. */
  children: string;
}

/** Lists a member's open invitations, before a change that can cancel them. */
export function SentInvitations({ senderId, children }: Props): ReactNode {
  const load = useLoad(InvitationsDocument, { filter: { senderId }, page: { size: SHOWN } });
  return (
    <Loaded load={load}>
      {({ invitations: { items, totalCount } }) =>
        totalCount > 0 && (
          <Alert color="yellow" title={`They have ${formatCount(totalCount, "open invitation")}`}>
            {children}
            <List size="sm" mt="xs" style={{ overflowWrap: "anywhere" }}>
              {items.map(({ id, email }) => (
                <List.Item key={id}>{email}</List.Item>
              ))}
              {totalCount > SHOWN && (
                <List.Item>and {(totalCount - SHOWN).toLocaleString()} more</List.Item>
              )}
            </List>
          </Alert>
        )
      }
    </Loaded>
  );
}
