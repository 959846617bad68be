import { DataListsDocument } from "@formgate/client";
import { Anchor, Badge, Button, Paper } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { List, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useLoad } from "../../app/api";
import { EmptyState } from "../../ui/EmptyState";
import { formatCount, formatTime } from "../../ui/format";
import { ListTable } from "../../ui/ListTable";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { useCan } from "../sessions/viewer";
import { ListDialog } from "./ListDialog";

export function ListsPage(): ReactNode {
  const can = useCan();
  const [isCreating, { open, close }] = useDisclosure();
  return (
    <Section
      title="Data lists"
      text="Long lists of choices, such as countries or products, that forms share and respondents search."
      tools={
        can("forms.create") && (
          <Button leftSection={<Plus size={16} />} onClick={open}>
            New list
          </Button>
        )
      }
    >
      <Loaded load={useLoad(DataListsDocument, {})}>
        {({ dataLists }) =>
          dataLists.length > 0 ? (
            <ListTable
              title="Name"
              rows={dataLists}
              name={({ id, name, isActive }) => (
                <>
                  <Anchor component={Link} to={id} inherit>
                    {name}
                  </Anchor>
                  {!isActive && (
                    <Badge color="gray" ml="xs">
                      Inactive
                    </Badge>
                  )}
                </>
              )}
              detail={({ description }) => description}
              columns={[
                { title: "Key", width: 200, cell: ({ key }) => key },
                {
                  title: "Items",
                  width: 100,
                  isNumber: true,
                  cell: ({ itemCount }) => itemCount.toLocaleString(),
                  narrow: ({ itemCount }) => formatCount(itemCount, "item"),
                },
                {
                  title: "Languages",
                  width: 160,
                  cell: ({ defaultLocale, locales }) => [defaultLocale, ...locales].join(", "),
                },
                { title: "Changed", width: 200, cell: ({ modifiedAt }) => formatTime(modifiedAt) },
              ]}
            />
          ) : (
            <Paper>
              <EmptyState
                icon={List}
                title="No data lists yet"
                text="Make one, then type its items or import them from a CSV or JSON file."
              />
            </Paper>
          )
        }
      </Loaded>
      {isCreating && <ListDialog onClose={close} />}
    </Section>
  );
}
