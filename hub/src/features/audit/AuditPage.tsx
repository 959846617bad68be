import { AuditActionsDocument, AuditLogDocument, type AuditActor } from "@formgate/client";
import { Badge, Button, Group, NativeSelect, Paper, Text } from "@mantine/core";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { DayInput } from "../../ui/DayInput";
import { EmptyState } from "../../ui/EmptyState";
import { BROWSER_TIME_ZONE, formatExactTime } from "../../ui/format";
import { ListTable } from "../../ui/ListTable";
import { Loaded } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import { SearchInput } from "../../ui/SearchInput";
import { Section } from "../../ui/Section";
import { useUrlState } from "../../ui/useUrlState";
import { ActorSelect } from "./ActorSelect";

const UNFILTERED = { search: "", action: "", actor: "", from: "", to: "" };
const FILTER = { w: { base: "calc(50% - 0.3125rem)", sm: 190 } };

export function AuditPage(): ReactNode {
  const [view, setView] = useUrlState(UNFILTERED);
  const actions = useLoad(AuditActionsDocument, {}).data?.auditActions ?? [];
  const load = useLoad(AuditLogDocument, {
    search: view.search || null,
    filter: {
      actions: view.action ? [view.action] : null,
      actorId: view.actor || null,
      occurred: { from: view.from || null, to: view.to || null, timeZone: BROWSER_TIME_ZONE },
    },
    page: pageInput(view.page),
  });
  const day = (end: "from" | "to", label: string): ReactNode => (
    <DayInput
      end={end}
      aria-label={label}
      title={`The day, in ${BROWSER_TIME_ZONE}`}
      {...FILTER}
      value={view[end]}
      onChange={(value) => setView({ [end]: value })}
    />
  );

  return (
    <Section
      title="Audit log"
      text="Sign-ins, changes of access, exports and deletions, newest first."
    >
      <Group gap="xs" align="flex-start">
        <SearchInput
          label="Search the log"
          value={view.search}
          onChange={(search) => setView({ search })}
        />
        <NativeSelect
          aria-label="Action"
          {...FILTER}
          data={[
            { value: "", label: "Any action" },
            ...actions.map(({ name, description }) => ({ value: name, label: description })),
          ]}
          value={view.action}
          onChange={(event) => setView({ action: event.currentTarget.value })}
        />
        <ActorSelect
          {...FILTER}
          entries={load.data?.auditLog.items ?? []}
          value={view.actor}
          onChange={(actor) => setView({ actor })}
        />
        {day("from", "From")}
        {day("to", "To")}
      </Group>
      <Loaded load={load}>
        {({ auditLog }) =>
          auditLog.totalCount > 0 ? (
            <>
              <ListTable
                title="What"
                rows={auditLog.items}
                name={({ action }) =>
                  actions.find(({ name }) => name === action)?.description ?? action
                }
                detail={({ subject, detail }) => [subject, detail].filter(Boolean).join(" · ")}
                columns={[
                  {
                    title: "By",
                    width: "28%",
                    cell: ({ actor }) => <Actor actor={actor} />,
                    narrow: ({ actor }) => <Actor actor={actor} prefix="By " />,
                  },
                  {
                    title: "When",
                    width: 210,
                    cell: ({ occurredAt }) => formatExactTime(occurredAt),
                  },
                ]}
              />
              <Pager list={auditLog} noun="entry" onChange={(page) => setView({ page })} />
            </>
          ) : (
            <Paper>
              <EmptyState
                icon={SearchX}
                title="No entry matches"
                text="Try other words, another action or a wider range of days."
              >
                <Button variant="light" onClick={() => setView(UNFILTERED)}>
                  Clear filters
                </Button>
              </EmptyState>
            </Paper>
          )
        }
      </Loaded>
    </Section>
  );
}

function Actor({ actor, prefix }: { actor: AuditActor; prefix?: string }): ReactNode {
  const { userId, email, ipAddress, apiKeyName, isVisitor } = actor;
  return (
    <>
      {prefix}
      {email ?? (userId ? "Erased account" : "Someone unknown")}{" "}
      {isVisitor && <Badge color="yellow">Platform admin</Badge>}
      <Text inherit c="dimmed">
        {[apiKeyName && `With the key “${apiKeyName}”`, ipAddress].filter(Boolean).join(" · ")}
      </Text>
    </>
  );
}
