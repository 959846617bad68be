"""A workspace of a test's own, on the server that the tests share."""

import email
import email.policy
import re
from dataclasses import dataclass

from formgate.domain.ids import random_code
from tests.support.api import PASSWORD, Api, eventually


def address(name):
    return f"{name}.{random_code(4)}@example.test"


async def mailed_link(data_dir, to, path):
    async def find():
        for file in data_dir.glob("mail/*.eml"):
            mail = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
            text = mail.get_body(["plain"]).get_content() if mail["to"] == to else ""
            if found := re.search(rf"\S+/{path}#token=\S+", text):
                return found[0]
        return None

    return await eventually(find)


async def accept(api, url, name):
    token = url.partition("#token=")[2]
    session = await api.anonymous.succeed(
        "acceptInvitation", "session", "accessToken", token=token, name=name, password=PASSWORD
    )
    return api.using(session["accessToken"])


@dataclass
class Team:
    tenant: dict
    admin: Api
    admin_email: str

    @staticmethod
    async def found(platform_admin, name):
        admin_email = address("grace")
        created = await platform_admin.mutate(
            "createTenant", "tenant { id url } invitationUrl", name=name, adminEmail=admin_email
        )
        admin = await accept(platform_admin, created["invitationUrl"], "Grace")
        return Team(created["tenant"], admin, admin_email)

    async def add_member(self, data_dir, permissions):
        """Their address, and the role of their own that they have."""
        to = address("sam")
        role = await self.admin.succeed(
            "createRole", "role", "id name", name=random_code(8), permissions=permissions
        )
        await self.admin.succeed("inviteUser", "invitation", "id", email=to, roleIds=[role["id"]])
        await accept(self.admin, await mailed_link(data_dir, to, "join"), "Sam")
        return to, role

    async def set_roles(self, to, *names):
        users = await self.admin.query("{ users { items { id email } } }")
        (user_id,) = (user["id"] for user in users["items"] if user["email"] == to)
        roles = await self.admin.query("{ roles { id name } }")
        role_ids = [role["id"] for role in roles if role["name"] in names]
        await self.admin.succeed("setUserRoles", "user", "id", id=user_id, roleIds=role_ids)

    async def set_permissions(self, role, permissions):
        roles = await self.admin.query("{ roles { id revision } }")
        (current,) = (one for one in roles if one["id"] == role["id"])
        await self.admin.succeed("updateRole", "role", "id", permissions=permissions, **current)
