// { now, form, submissions, rounds, seconds } -> CPU milliseconds that survey-core takes per submission.
// It gets the cheapest job that could pass for a check: one reused model, no cleaning, no reset.
import { load, reply, request } from "../tests/surveyjs/oracle/model.js";

const model = load(request.form, { isExhaustive: false });
model.validationEnabled = true;

function checkAll() {
  for (const answers of request.submissions) {
    model.data = answers;
    model.validate(false, false);
  }
}

function measure() {
  const before = process.cpuUsage();
  let count = 0;
  for (;;) {
    checkAll();
    count += request.submissions.length;
    const { user, system } = process.cpuUsage(before);
    const spent = (user + system) / 1000;
    if (spent > request.seconds * 1000) return spent / count;
  }
}

reply(Math.min(...Array.from({ length: request.rounds }, measure)));
