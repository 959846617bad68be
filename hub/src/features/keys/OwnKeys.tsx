import { ApiKeysDocument } from "@formgate/client";
import { useState, type ReactNode } from "react";
import { useLoad } from "../../app/api";
import { Loaded } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import { NoRows, Section } from "../../ui/Section";
import { KeysTable } from "./KeysTable";
import { NewKey, useMayCreateKeys } from "./NewKey";

const CHANGED_BY = ["ApiKey"];

export function OwnKeys(): ReactNode {
  const mayCreate = useMayCreateKeys();
  const [page, setPage] = useState("1");
  const load = useLoad(
    ApiKeysDocument,
    { filter: { onlyOwn: true }, page: pageInput(page) },
    CHANGED_BY,
  );
  // Someone who may make no more can still revoke those that they have.
  if (!mayCreate && !load.data?.apiKeys.totalCount) return null;
  return (
    <Section
      title="API keys"
      text="A key lets a program act as you, with the permissions that you give it."
      tools={<NewKey />}
    >
      <Loaded load={load}>
        {({ apiKeys }) =>
          apiKeys.totalCount > 0 ? (
            <>
              <KeysTable keys={apiKeys.items} />
              <Pager list={apiKeys} noun="key" onChange={setPage} />
            </>
          ) : (
            <NoRows>You have no keys.</NoRows>
          )
        }
      </Loaded>
    </Section>
  );
}
