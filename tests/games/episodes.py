"""Kaggle episodes of our own making."""


def episode(actions, name="connectx", last=("DONE", "DONE"), **more):
    def agent(action, status):
        return {"action": action, "status": status, "reward": 0, "observation": {"board": [0] * 42}}

    steps = [[agent(0, "ACTIVE"), agent(0, "INACTIVE")]]
    for ply, action in enumerate(actions):
        pair = [agent(action, "INACTIVE"), agent(0, "ACTIVE")]
        steps.append(pair[::-1] if ply % 2 else pair)
    for each, status in zip(steps[-1], last, strict=True):
        each["status"] = status
    return {"name": name, "configuration": {}, "steps": steps, **more}
