import { JOB_PERMISSIONS } from "../features/jobs/statuses";
import type { Can, Permission } from "../features/sessions/viewer";

export interface Section {
  label: string;
  path: string;
  /** Any one of them opens it. */
  needs: Permission[];
}

export const WORKSPACE_SECTIONS = {
  members: { label: "Members", path: "/workspace/members", needs: ["tenant.users.view"] },
  roles: { label: "Roles", path: "/workspace/roles", needs: ["tenant.roles.view"] },
  keys: { label: "API keys", path: "/workspace/keys", needs: ["tenant.keys.manage"] },
  audit: { label: "Audit log", path: "/workspace/audit", needs: ["tenant.audit.view"] },
  settings: {
    label: "Settings",
    path: "/workspace/settings",
    needs: ["tenant.settings.manage", "tenant.usage.view"],
  },
} satisfies Record<string, Section>;

export const SECTIONS = {
  forms: { label: "Forms", path: "/", needs: ["forms.view"] },
  library: { label: "Library", path: "/library", needs: ["forms.view"] },
  webhooks: { label: "Webhooks", path: "/webhooks", needs: ["webhooks.manage"] },
  mail: { label: "Mail", path: "/mail", needs: ["tenant.settings.view"] },
  jobs: { label: "Jobs", path: "/jobs", needs: Object.values(JOB_PERMISSIONS) },
  workspace: {
    label: "Workspace",
    path: "/workspace",
    needs: Object.values(WORKSPACE_SECTIONS).flatMap(({ needs }): Permission[] => needs),
  },
} satisfies Record<string, Section>;

export const PLATFORM: Section = {
  label: "Platform",
  path: "/platform",
  needs: ["platform.tenants.manage"],
};

export function openSections(sections: Record<string, Section>, can: Can): Section[] {
  return Object.values(sections).filter(({ needs }) => can(...needs));
}
