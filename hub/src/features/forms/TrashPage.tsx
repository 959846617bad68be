import {
  check,
  DeletedFormsDocument,
  EraseFormDocument,
  RestoreFormDocument,
  unwrap,
  type DeletedFormsQuery,
} from "@formgate/client";
import { Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLoad, useMutate } from "../../app/api";
import { BackLink } from "../../ui/BackLink";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { EmptyState } from "../../ui/EmptyState";
import { formatCount, formatTime } from "../../ui/format";
import { ListTable, type Column } from "../../ui/ListTable";
import { Loaded } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import { reportFailure } from "../../ui/reportFailure";
import { RowMenu } from "../../ui/RowMenu";
import { useUrlState } from "../../ui/useUrlState";
import { useCan } from "../sessions/viewer";

type DeletedForm = DeletedFormsQuery["deletedForms"]["items"][number];

const CHANGED_BY = ["FormPayload", "DeletePayload"];

const COLUMNS: Column<DeletedForm>[] = [
  {
    title: "Deleted",
    width: 200,
    cell: ({ deletedAt }) => formatTime(deletedAt),
    narrow: () => null,
  },
  {
    title: "Kept until",
    width: 200,
    cell: ({ restorableUntil }) => formatTime(restorableUntil),
    narrow: ({ restorableUntil }) => `Kept until ${formatTime(restorableUntil)}`,
  },
];

export function TrashPage(): ReactNode {
  const withCounts = useCan()("submissions.view");
  const [view, setView] = useUrlState({});
  const load = useLoad(
    DeletedFormsDocument,
    { page: pageInput(view.page), withCounts },
    CHANGED_BY,
  );
  return (
    <Stack>
      <title>Trash · Formgate</title>
      <BackLink to="/">Forms</BackLink>
      <div>
        <Title>Trash</Title>
        <Text size="sm" c="dimmed">
          A deleted form is kept for 30 days, with its responses and audience. Nobody can answer it
          meanwhile.
        </Text>
      </div>
      <Loaded load={load}>
        {({ deletedForms }) =>
          deletedForms.totalCount > 0 ? (
            <>
              <ListTable
                title="Name"
                rows={deletedForms.items}
                name={({ name }) => name}
                detail={({ completedCount }) =>
                  completedCount !== undefined && formatCount(completedCount, "completed response")
                }
                columns={COLUMNS}
                actions={(form) => <Actions form={form} />}
                actionsWidth={140}
              />
              <Pager list={deletedForms} noun="form" onChange={(page) => setView({ page })} />
            </>
          ) : (
            <Paper>
              <EmptyState
                icon={Trash2}
                title="The trash is empty"
                text="A form that is deleted can be restored from here."
              />
            </Paper>
          )
        }
      </Loaded>
    </Stack>
  );
}

function Actions({ form: { id, name, allowedActions } }: { form: DeletedForm }): ReactNode {
  const mutate = useMutate();
  const [isRestoring, setRestoring] = useState(false);
  const [isErasing, setErasing] = useState(false);
  const restore = async (): Promise<void> => {
    setRestoring(true);
    try {
      const { restoreForm } = await mutate(RestoreFormDocument, { input: { id } });
      const { isEnabled } = unwrap(restoreForm, "form");
      notifications.show({
        message: `Restored “${name}”${isEnabled ? "" : ", which is disabled"}`,
      });
    } finally {
      setRestoring(false);
    }
  };
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      <Button
        variant="default"
        size="compact-sm"
        aria-label={`Restore ${name}`}
        loading={isRestoring}
        onClick={() => reportFailure("The form was not restored", restore())}
      >
        Restore
      </Button>
      <RowMenu
        name={name}
        actions={[
          {
            label: "Erase for good",
            isAllowed: allowedActions.includes("ERASE"),
            isDestructive: true,
            onClick: () => setErasing(true),
          },
        ]}
      />
      {isErasing && (
        <ConfirmAction
          title="Erase this form for good?"
          confirmLabel="Erase form"
          text={`The responses and the audience of “${name}” are erased. This cannot be undone.`}
          perform={async () =>
            check((await mutate(EraseFormDocument, { input: { id } })).eraseForm)
          }
          onClose={() => setErasing(false)}
        />
      )}
    </Group>
  );
}
