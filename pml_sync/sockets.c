#include "pml_sync/sockets.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_ipv4(const union hotfix_address *address)
{
    return address->any.sa_family == AF_INET;
}

static socklen_t size_of(const union hotfix_address *address)
{
    return is_ipv4(address) ? sizeof address->v4 : sizeof address->v6;
}

struct address_text address_text(const union hotfix_address *address)
{
    struct address_text result = {"any address"};
    if (is_ipv4(address))
        inet_ntop(AF_INET, &address->v4.sin_addr, result.text, sizeof result.text);
    else if (address->any.sa_family == AF_INET6)
        inet_ntop(AF_INET6, &address->v6.sin6_addr, result.text, sizeof result.text);
    return result;
}

bool same_address(const union hotfix_address *left, const union hotfix_address *right)
{
    if (left->any.sa_family != right->any.sa_family)
        return false;
    if (is_ipv4(left))
        return left->v4.sin_addr.s_addr == right->v4.sin_addr.s_addr;
    return IN6_ARE_ADDR_EQUAL(&left->v6.sin6_addr, &right->v6.sin6_addr);
}

/* A further address of an interface may carry a label, as in "eth0:1". */
static bool same_interface(const char *left, const char *right)
{
    size_t length = strcspn(left, ":");
    return length == strcspn(right, ":") && memcmp(left, right, length) == 0;
}

static bool is_its_address(const struct ifaddrs *own, const union hotfix_address *address)
{
    return same_address(address, (union hotfix_address *)own->ifa_addr);
}

static bool is_in_its_subnet(const struct ifaddrs *own, const union hotfix_address *address)
{
    const union hotfix_address *base = (void *)own->ifa_addr, *mask = (void *)own->ifa_netmask;
    if (!mask || base->any.sa_family != address->any.sa_family)
        return false;
    if (is_ipv4(address))
        return !((base->v4.sin_addr.s_addr ^ address->v4.sin_addr.s_addr) &
                 mask->v4.sin_addr.s_addr);
    for (size_t i = 0; i < sizeof(struct in6_addr); i++)
        if ((base->v6.sin6_addr.s6_addr[i] ^ address->v6.sin6_addr.s6_addr[i]) &
            mask->v6.sin6_addr.s6_addr[i])
            return false;
    return true;
}

static bool holds_for_an_interface(bool (*test)(const struct ifaddrs *,
                                                const union hotfix_address *),
                                   const union hotfix_address *address, const char *interface)
{
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return false;
    bool found = false;
    for (const struct ifaddrs *own = all; own && !found; own = own->ifa_next)
        found = own->ifa_addr && test(own, address) &&
                (!interface || same_interface(interface, own->ifa_name));
    freeifaddrs(all);
    return found;
}

bool is_local_address(const union hotfix_address *address, const char *interface)
{
    return holds_for_an_interface(is_its_address, address, interface);
}

bool is_in_subnet_of(const char *interface, const union hotfix_address *address)
{
    return holds_for_an_interface(is_in_its_subnet, address, interface);
}

bool is_bridge(const char *interface)
{
    struct ethtool_drvinfo driver = {.cmd = ETHTOOL_GDRVINFO};
    struct ifreq request = {.ifr_data = (void *)&driver};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", interface);
    int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (handle < 0)
        return false;
    bool known = ioctl(handle, SIOCETHTOOL, &request) == 0;
    close(handle);
    return known && strcmp(driver.driver, "bridge") == 0;
}

/* On a port of the kernel's choice. */
static int bound_socket(int family, int type, const union hotfix_address *address)
{
    int handle = socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (handle < 0 || !address->any.sa_family)
        return handle;
    union hotfix_address any_port = *address;
    *(is_ipv4(address) ? &any_port.v4.sin_port : &any_port.v6.sin6_port) = 0;
    if (bind(handle, &any_port.any, size_of(address)) == 0)
        return handle;
    close(handle);
    return -1;
}

static int connected_socket(int type, const union hotfix_address *source,
                            const union hotfix_address *destination)
{
    int handle = bound_socket(destination->any.sa_family, type, source);
    if (handle < 0) {
        errno = 0;
        return -1;
    }
    if (connect(handle, &destination->any, size_of(destination)) == 0 || errno == EINPROGRESS)
        return handle;
    int error = errno;
    close(handle);
    errno = error == EADDRNOTAVAIL || error == EAGAIN || error == ENOBUFS ? 0 : error;
    return -1;
}

int find_route(const union hotfix_address *source, const union hotfix_address *destination,
               union hotfix_address *chosen)
{
    *chosen = *source;
    int handle = connected_socket(SOCK_DGRAM, source, destination);
    if (handle < 0)
        return errno;
    socklen_t size = sizeof *chosen;
    getsockname(handle, &chosen->any, &size);
    close(handle);
    return 0;
}

int start_connecting(const union hotfix_address *source, const union hotfix_address *destination)
{
    return connected_socket(SOCK_STREAM, source, destination);
}

static bool accept_one(int listener, union hotfix_address *from)
{
    /* Within a host a connection is there at once, or never. */
    enum {
        PATIENCE_MS = 200
    };
    struct pollfd waiting = {.fd = listener, .events = POLLIN};
    while (poll(&waiting, 1, PATIENCE_MS) < 0 && errno == EINTR)
        continue;
    socklen_t size = sizeof *from;
    int accepted = accept4(listener, &from->any, &size, SOCK_CLOEXEC);
    return accepted >= 0 && close(accepted) == 0;
}

bool source_is_rewritten(const union hotfix_address *source,
                         const union hotfix_address *destination, union hotfix_address *seen)
{
    union hotfix_address target = *destination;
    socklen_t size = sizeof target;
    int listener = bound_socket(destination->any.sa_family, SOCK_STREAM, destination);
    if (listener < 0)
        return false;
    bool listening = listen(listener, 1) == 0 && getsockname(listener, &target.any, &size) == 0;
    int caller = listening ? start_connecting(source, &target) : -1;
    bool arrived = caller >= 0 && accept_one(listener, seen);
    if (caller >= 0)
        close(caller);
    close(listener);
    return arrived && !same_address(seen, source->any.sa_family ? source : destination);
}
