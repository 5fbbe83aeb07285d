import threading


def access_token(tenant):
    return tenant.issuer.mint(scope="charges")
