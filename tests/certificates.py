import subprocess


def self_signed(program, folder):
    """Return a certificate for this machine, and its key. A daemon under another user can read both."""
    certificate, key = folder / "cert.pem", folder / "key.pem"
    command = [
        program("openssl", "openssl"),
        "req",
        "-x509",
        "-nodes",
        "-days",
        "1",
        "-subj",
        "/CN=games.test",
    ]
    command += [
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:prime256v1",
        "-out",
        certificate,
        "-keyout",
        key,
    ]
    subprocess.run(
        [*command, "-addext", "subjectAltName=IP:127.0.0.1,DNS:games.test"], check=True, capture_output=True
    )
    key.chmod(0o644)
    return certificate, key
