import { VersionNumbersDocument } from "@formgate/client";
import { Group, MultiSelect, NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { PausingInput } from "../../ui/PausingInput";
import { REVIEW_OPTIONS, useStatuses } from "../submissions/statuses";
import { codesIn, UNFILTERED, type Address, type ChangeAddress } from "./address";

interface Props {
  formId: string;
  address: Address;
  onChange: ChangeAddress;
}

/** Filters by what is known about a response, as opposed to what it answers. */
export function FactFilters({ formId, address, onChange }: Props): ReactNode {
  const { all, labelOf } = useStatuses();
  const versions = useLoad(VersionNumbersDocument, { formId }).data?.formVersions ?? [];
  const chosen = codesIn(address.status);
  const offered = new Set([...all.map(({ code }) => code), ...chosen]);
  const chooseStatuses = (codes: string[]): void => {
    const isUnanswered = all.some(({ code, phase }) => phase === "PENDING" && codes.includes(code));
    // By default those are left out, so the status would find nothing.
    const widens = isUnanswered && address.show === UNFILTERED.show;
    onChange({ status: codes.join(), ...(widens && { show: "all" }) });
  };

  return (
    <Group gap="xs" align="flex-start" className="screen-only">
      <MultiSelect
        aria-label="Collection statuses"
        placeholder={address.status ? undefined : "Any status"}
        flex="1 1 12rem"
        data={[...offered].map((code) => ({ value: code, label: labelOf(code) }))}
        value={chosen}
        onChange={chooseStatuses}
      />
      <MultiSelect
        aria-label="Review statuses"
        placeholder={address.review ? undefined : "Any review status"}
        flex="1 1 12rem"
        data={REVIEW_OPTIONS}
        value={codesIn(address.review)}
        onChange={(statuses) => onChange({ review: statuses.join() })}
      />
      <PausingInput
        type="search"
        aria-label="Submitter"
        placeholder="Submitter's whole address or name"
        flex="1 1 16rem"
        value={address.submitter}
        onChange={(submitter) => onChange({ submitter })}
      />
      <NativeSelect
        aria-label="Version"
        flex={{ base: "1 1 9rem", sm: "none" }}
        data={[
          { value: "", label: "Any version" },
          ...versions.map(({ version }) => ({
            value: version.id,
            label: `Version ${version.number}`,
          })),
        ]}
        value={address.version}
        onChange={(event) => onChange({ version: event.currentTarget.value })}
      />
    </Group>
  );
}
