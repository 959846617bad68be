"""A GraphQL client, with the steps that most tests begin with."""

import asyncio
import csv
import io
import json
import math
import ssl
from contextlib import asynccontextmanager
from datetime import datetime

import httpx
from websockets.asyncio.client import connect

EMAIL = "admin@example.test"
PASSWORD = "correct horse battery"
ADMIN_ENV = {"FORMGATE_ADMIN_EMAIL": EMAIL, "FORMGATE_ADMIN_PASSWORD": PASSWORD}

ERRORS = "errors { code message path }"
FORM = """id code url name description isPublic isEnabled revision hasUnpublishedChanges
    activeVersion { id number }"""
RESPONSE = "id resumeToken phase answers currentPage sequence"
JOB = "id status progress attemptCount error downloadUrl"
WHOLE_JOB = f"""{JOB} title nextAttemptAt delivery {{ event eventId }} mail {{ kind to }}
    attempts {{ startedAt durationMs error replyCode replyText }}"""
WEBHOOK = "id url events description isEnabled disabledReason failingSince apiKeyHeader"
SESSION = "accessToken refreshToken expiresAt"

# Made once: loading certificates for each client would take longer than most tests.
_TLS = ssl.create_default_context()

# A filter that asks an export or a summary for more than the completed responses.
EVERYONE = {"phases": ["PENDING", "ACTIVE", "COMPLETED", "CLOSED", "LAPSED"]}


def questions(*names):
    return {"elements": [{"type": "text", "name": name} for name in names]}


def codes(payload):
    return [(error["code"], *error["path"]) for error in payload["errors"]]


def refusal(reply):
    """The code of a reply's top-level error."""
    return reply["errors"][0]["extensions"]["code"]


async def eventually(check, seconds=20):
    """Waits for background work: calls `check` until it returns something true."""
    async with asyncio.timeout(seconds):
        while True:
            if result := await check():
                return result
            await asyncio.sleep(0.05)


@asynccontextmanager
async def open_api(url):
    # Well before the server's five seconds, or a busy machine sends on a connection as it closes.
    limits = httpx.Limits(keepalive_expiry=2)
    options = {"timeout": 60, "trust_env": False, "verify": _TLS, "limits": limits}
    async with httpx.AsyncClient(base_url=url, **options) as http:
        yield Api(http)


class Api:
    def __init__(self, http, token=None):
        self.http = http
        self.token = token

    def using(self, token):
        return Api(self.http, token)

    @property
    def anonymous(self):
        return self.using(None)

    @property
    def headers(self):
        return {"authorization": f"Bearer {self.token}"} if self.token else {}

    async def request(self, query, **variables):
        """The whole reply, whatever errors it holds."""
        body = json.dumps({"query": query, "variables": variables})
        headers = self.headers | {"content-type": "application/json"}
        return (await self.http.post("/graphql", content=body, headers=headers)).json()

    async def query(self, query, **variables):
        """The value of the one root field."""
        reply = await self.request(query, **variables)
        assert "errors" not in reply, reply
        (value,) = reply["data"].values()
        return value

    async def mutate(self, mutation, selection="", /, **input):
        input_type = f"{mutation[0].upper()}{mutation[1:]}Input"
        document = (
            f"mutation($i: {input_type}!) {{ {mutation}(input: $i) {{ {selection} {ERRORS} }} }}"
        )
        return await self.query(document, i=input)

    async def succeed(self, mutation, field, selection, /, **input):
        payload = await self.mutate(mutation, f"{field} {{ {selection} }}", **input)
        assert payload["errors"] == [], payload
        return payload[field]

    async def sign_in(self, email=EMAIL, password=PASSWORD):
        session = await self.succeed("signIn", "session", SESSION, email=email, password=password)
        return self.using(session["accessToken"])

    async def create_form(self, definition=None, name="A form", **input):
        definition = definition or questions("a", "b")
        return await self.succeed(
            "createForm", "form", FORM, name=name, definition=definition, **input
        )

    async def update_form(self, form, **changes):
        return await self.succeed(
            "updateForm", "form", FORM, id=form["id"], revision=form["revision"], **changes
        )

    async def publish(self, form, **input):
        return await self.succeed("publishForm", "form", FORM, id=form["id"], **input)

    async def live_form(self, definition=None, name="A form", **input):
        return await self.publish(await self.create_form(definition, name, isPublic=True, **input))

    async def open(self, form, **input):
        selection = f"response {{ {RESPONSE} definition }}"
        return await self.mutate("openSubmission", selection, formCode=form["code"], **input)

    async def save(self, form, answers, **input):
        selection = f"response {{ {RESPONSE} }}"
        return await self.mutate(
            "saveSubmission", selection, formCode=form["code"], answers=answers, **input
        )

    async def submit(self, form, answers, complete=True):
        payload = await self.anonymous.save(form, answers, complete=complete)
        assert payload["errors"] == [], payload
        return payload["response"]

    async def upload(self, content, name="file.txt", headers=None, **query):
        headers = self.headers | (headers or {})
        params = query | {"name": name}
        return await self.http.post("/uploads", content=content, params=params, headers=headers)

    async def add_to_library(self, kind, name, content, **input):
        input |= {"kind": kind, "name": name, "content": content}
        return await self.succeed("createLibraryItem", "item", "id revision", **input)

    async def submission(self, submission, selection):
        document = f"query($id: ID!) {{ submission(id: $id, orDeleted: true) {{ {selection} }} }}"
        return await self.query(document, id=submission["id"])

    async def submissions(self, form, selection="items { id }", **arguments):
        return await self.query(
            f"""query($id: ID!, $search: String, $filter: SubmissionFilter, $sort: SubmissionSort,
                $page: PageInput) {{ submissions(formId: $id, search: $search, filter: $filter,
                sort: $sort, page: $page) {{ {selection} }} }}""",
            id=form["id"],
            **arguments,
        )

    async def start_export(self, form, **input):
        input = {"formId": form["id"], "format": "CSV"} | input
        return await self.succeed("startExport", "job", JOB, **input)

    async def job(self, job):
        return await self.query(f"query($id: ID!) {{ job(id: $id) {{ {JOB} }} }}", id=job["id"])

    async def jobs(self, search=None, **filter):
        document = f"""query($search: String, $filter: JobFilter) {{
            jobs(search: $search, filter: $filter, page: {{size: 100}}) {{
                items {{ {WHOLE_JOB} }} }}
        }}"""
        return (await self.query(document, search=search, filter=filter))["items"]

    async def attempted(self, job, count=1):
        """The job, once it has finished, or so many of its attempts have."""
        document = f"query($id: ID!) {{ job(id: $id) {{ {WHOLE_JOB} }} }}"

        async def rests():
            now = await self.query(document, id=job["id"])
            waits = now["status"] == "RETRYING" and now["attemptCount"] >= count
            return (waits or now["status"] not in ("PENDING", "PROCESSING", "RETRYING")) and now

        return await eventually(rests)

    async def finished(self, job):
        return await self.attempted(job, math.inf)

    async def run_out(self, job, clock):
        """Moves the clock to each of the job's attempts, until it has finished."""
        job = await self.attempted(job)
        while job["nextAttemptAt"]:
            clock.now = datetime.fromisoformat(job["nextAttemptAt"])
            await self.renew()
            job = await self.attempted(job, job["attemptCount"] + 1)
        return job

    async def renew(self):
        """A test's user replaces this, to stay signed in while the clock leaps."""

    async def webhook(self, url, events=("submission.completed",), **input):
        """With its secret."""
        selection = f"webhook {{ {WEBHOOK} }} secret"
        made = await self.mutate("createWebhook", selection, url=url, events=events, **input)
        assert made["errors"] == [], made
        return made["webhook"] | {"secret": made["secret"]}

    async def job_states(self, job):
        """Every state that `jobProgress` sends, up to its end."""
        document = f"subscription($id: ID!) {{ jobProgress(id: $id) {{ {JOB} }} }}"
        async with asyncio.timeout(60):
            return [r["data"]["jobProgress"] async for r in self.events(document, id=job["id"])]

    async def download(self, job):
        last = (await self.job_states(job))[-1]
        assert last["status"] == "COMPLETED", last
        return (await self.http.get(last["downloadUrl"])).raise_for_status()

    async def export(self, form, **input):
        return csv_rows((await self.download(await self.start_export(form, **input))).content)

    async def events(self, query, **variables):
        """The replies to an operation over server-sent events."""
        headers = self.headers | {"accept": "text/event-stream"}
        body = {"query": query, "variables": variables}
        async with self.http.stream("POST", "/graphql", json=body, headers=headers) as stream:
            async for line in stream.aiter_lines():
                if line.startswith("data:") and line[5:].strip():
                    yield json.loads(line[5:])

    @asynccontextmanager
    async def socket(self, **options):
        url = str(self.http.base_url.join("graphql")).replace("http", "ws", 1)
        options |= {"subprotocols": ["graphql-transport-ws"], "proxy": None}
        async with connect(url, **options) as websocket:
            socket = Socket(websocket)
            await socket.send(type="connection_init", payload=self.headers)
            assert (await socket.receive())["type"] == "connection_ack"
            yield socket


class Socket:
    def __init__(self, websocket):
        self.websocket = websocket

    async def send(self, **message):
        await self.websocket.send(json.dumps(message))

    async def receive(self):
        return json.loads(await asyncio.wait_for(self.websocket.recv(), 20))

    async def subscribe(self, query, operation_id="1", **variables):
        payload = {"query": query, "variables": variables}
        await self.send(type="subscribe", id=operation_id, payload=payload)


def csv_rows(content):
    csv.field_size_limit(2**30)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True))
