import { Avatar, Box, Menu, Text, UnstyledButton, useMatches } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Braces, Building2, LogOut, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCan, useUser } from "../features/sessions/viewer";
import { client } from "../page";
import { describeError } from "../ui/ErrorAlert";
import { PLATFORM } from "./sections";

async function signOut(): Promise<void> {
  try {
    await client.session.signOut();
    // A fresh page leaves nothing of this user in memory.
    location.assign(document.baseURI);
  } catch (error) {
    notifications.show({
      color: "red",
      title: "You are still signed in",
      message: describeError(error),
    });
  }
}

/** On a phone it also holds the links that the header has no room for. */
export function AccountMenu(): ReactNode {
  const user = useUser();
  const can = useCan();
  // Items hidden by CSS would stop the arrow keys.
  const isPhone = useMatches({ base: true, xs: false });
  return (
    <Menu position="bottom-end" width={240}>
      <Menu.Target>
        <UnstyledButton aria-label="Account">
          <Avatar name={user.name} color="pine" size={34} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Box px="sm" py="xs">
          <Text size="sm" fw={600} truncate>
            {user.name}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {user.email}
          </Text>
        </Box>
        <Menu.Divider />
        <Menu.Item component={Link} to="/account" leftSection={<UserRound size={16} />}>
          Your account
        </Menu.Item>
        {isPhone && (
          <>
            {can(...PLATFORM.needs) && (
              <Menu.Item component={Link} to={PLATFORM.path} leftSection={<Building2 size={16} />}>
                {PLATFORM.label}
              </Menu.Item>
            )}
            <Menu.Item
              component="a"
              href={client.url}
              target="_blank"
              leftSection={<Braces size={16} />}
            >
              API
            </Menu.Item>
          </>
        )}
        <Menu.Item leftSection={<LogOut size={16} />} onClick={() => void signOut()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
