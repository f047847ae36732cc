/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/sockets.h"

#include "common/lib/kernel.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <poll.h>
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

/* False if no interface of this host has the address. */
static bool find_netmask(const union hotfix_address *address, union hotfix_address *netmask)
{
    struct ifaddrs *all, *own;
    if (getifaddrs(&all) != 0)
        return false;
    for (own = all; own; own = own->ifa_next)
        if (own->ifa_addr && own->ifa_netmask &&
            hotfix_same_address(address, (union hotfix_address *)own->ifa_addr))
            break;
    bool found = own != NULL;
    if (found)
        memcpy(netmask, own->ifa_netmask, size_of(address));
    freeifaddrs(all);
    return found;
}

bool is_local_address(const union hotfix_address *address)
{
    union hotfix_address netmask;
    return find_netmask(address, &netmask);
}

bool is_alone_in_subnet(const union hotfix_address *own)
{
    union hotfix_address netmask;
    if (!find_netmask(own, &netmask))
        return false;
    return is_ipv4(own) ? netmask.v4.sin_addr.s_addr == UINT32_MAX
                        : netmask.v6.sin6_addr.s6_addr[sizeof(struct in6_addr) - 1] == UINT8_MAX;
}

bool is_in_subnet_of(const union hotfix_address *own, const union hotfix_address *other)
{
    union hotfix_address netmask;
    if (own->any.sa_family != other->any.sa_family || !find_netmask(own, &netmask))
        return false;
    if (is_ipv4(own))
        return !((own->v4.sin_addr.s_addr ^ other->v4.sin_addr.s_addr) &
                 netmask.v4.sin_addr.s_addr);
    for (size_t i = 0; i < sizeof(struct in6_addr); i++)
        if ((own->v6.sin6_addr.s6_addr[i] ^ other->v6.sin6_addr.s6_addr[i]) &
            netmask.v6.sin6_addr.s6_addr[i])
            return false;
    return true;
}

bool is_bridge(const char interface[IF_NAMESIZE])
{
    struct ethtool_drvinfo driver = {.cmd = ETHTOOL_GDRVINFO};
    struct ifreq request = {.ifr_data = (void *)&driver};
    memcpy(request.ifr_name, interface, IF_NAMESIZE);
    int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (handle < 0)
        return false;
    bool answered = ioctl(handle, SIOCETHTOOL, &request) == 0;
    close(handle);
    return answered && strcmp(driver.driver, "bridge") == 0;
}

/* Closes the socket, and leaves in errno what its failure says about the path. */
static int give_up(int handle)
{
    int error = errno;
    if (handle >= 0)
        close(handle);
    bool is_about_path = error == ENETUNREACH || error == EHOSTUNREACH || error == ENETDOWN ||
                         error == EACCES || error == EPERM || error == EINVAL;
    errno = is_about_path ? error : 0;
    return -1;
}

/* As btl/tcp binds its own: to an address, and to a port of the kernel's choice. */
static int bound_socket(int family, const union hotfix_address *address)
{
    int handle = socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (handle < 0)
        return give_up(handle);
    union hotfix_address any_port = *address;
    any_port.any.sa_family = (sa_family_t)family;
    *(is_ipv4(&any_port) ? &any_port.v4.sin_port : &any_port.v6.sin6_port) = 0;
    if (bind(handle, &any_port.any, size_of(&any_port)) == 0)
        return handle;
    /* From connect the same error means only that no port is left. */
    bool address_is_gone = errno == EADDRNOTAVAIL;
    close(handle);
    errno = address_is_gone ? EADDRNOTAVAIL : 0;
    return -1;
}

static int connect_to(int handle, const union hotfix_address *destination)
{
    if (handle < 0 || connect(handle, &destination->any, size_of(destination)) == 0 ||
        errno == EINPROGRESS)
        return handle;
    return give_up(handle);
}

int rehearse_connecting(union hotfix_address *source, const union hotfix_address *destination)
{
    static const int on = 1;
    int handle = bound_socket(destination->any.sa_family, source);
    if (handle < 0)
        return errno;
    /* With these, connect picks the route and leaves the first packet for a write that never comes.
     * Where the kernel refuses them, the peer sees a connection that closes at once. */
    setsockopt(handle, IPPROTO_TCP, TCP_FASTOPEN_NO_COOKIE, &on, sizeof on);
    setsockopt(handle, IPPROTO_TCP, TCP_FASTOPEN_CONNECT, &on, sizeof on);
    if (connect_to(handle, destination) < 0)
        return errno;
    socklen_t size = sizeof *source;
    getsockname(handle, &source->any, &size);
    close(handle);
    return 0;
}

int start_connecting_with(struct buffer_sizes sizes, const union hotfix_address *source,
                          const union hotfix_address *destination)
{
    int handle = bound_socket(destination->any.sa_family, source);
    if (handle >= 0 && sizes.send > 0)
        setsockopt(handle, SOL_SOCKET, SO_SNDBUF, &sizes.send, sizeof sizes.send);
    if (handle >= 0 && sizes.receive > 0)
        setsockopt(handle, SOL_SOCKET, SO_RCVBUF, &sizes.receive, sizeof sizes.receive);
    return connect_to(handle, destination);
}

int start_connecting(const union hotfix_address *source, const union hotfix_address *destination)
{
    return start_connecting_with((struct buffer_sizes){0}, source, destination);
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
    int listener = bound_socket(destination->any.sa_family, destination);
    if (listener < 0)
        return false;
    bool listening = listen(listener, 1) == 0 && getsockname(listener, &target.any, &size) == 0;
    int caller = listening ? start_connecting(source, &target) : -1;
    bool arrived = caller >= 0 && accept_one(listener, seen);
    if (caller >= 0)
        close(caller);
    close(listener);
    return arrived && !hotfix_same_address(seen, source->any.sa_family ? source : destination);
}
