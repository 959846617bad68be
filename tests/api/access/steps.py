import re

from tests.support.api import PASSWORD, SESSION, eventually, refusal
from tests.support.peers import text_of

NEW_PASSWORD = "N3w-pass"


async def mailed_token(inbox, to):
    """Takes the oldest mail with a link to this address out of the inbox."""

    async def found():
        for message in inbox.messages:
            if message["to"] == to and (token := re.search(r"#token=(\S+)$", text_of(message))):
                inbox.messages[:] = [other for other in inbox.messages if other is not message]
                return token[1]
        return None

    return await eventually(found)


async def role_ids(client):
    return {role["name"]: role["id"] for role in await client.query("{ roles { id name } }")}


async def join(anyone, token):
    session = await anyone.succeed(
        "acceptInvitation", "session", SESSION, token=token, name="New Comer", password=PASSWORD
    )
    return anyone.using(session["accessToken"])


async def viewer(client, selection="email"):
    return await client.query(f"{{ viewer {{ {selection} }} }}")


async def is_refused(client):
    reply = await client.request("{ viewer { id } }")
    return "errors" in reply and refusal(reply) == "UNAUTHENTICATED"


async def outcome(client, mutation, /, **input):
    """The code of its refusal or first error, or None."""
    kind = f"{mutation[0].upper()}{mutation[1:]}Input"
    document = f"mutation($i: {kind}!) {{ {mutation}(input: $i) {{ errors {{ code }} }} }}"
    reply = await client.request(document, i=input)
    if "errors" in reply:
        return refusal(reply)
    return next((error["code"] for error in reply["data"][mutation]["errors"]), None)


async def new_key(client, *permissions, **input):
    made = await client.mutate(
        "createApiKey", "apiKey { id } secret", name="Script", permissions=permissions, **input
    )
    assert made["errors"] == [], made
    key = client.using(made["secret"])
    key.id = made["apiKey"]["id"]
    return key


async def audit(client, search=None, **filter):
    """Oldest first."""
    document = """query($search: String, $filter: AuditFilter) {
        auditLog(search: $search, filter: $filter, page: {size: 100}) { items {
            action subject detail actor { userId email ipAddress apiKeyName isVisitor } } }
    }"""
    return (await client.query(document, search=search, filter=filter))["items"][::-1]


async def actions(client, prefix, **filter):
    return [e["action"] for e in await audit(client, **filter) if e["action"].startswith(prefix)]
