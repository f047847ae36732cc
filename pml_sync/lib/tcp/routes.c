/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/routes.h"

#include "common/lib/kernel.h"

#include "pml_sync/lib/tcp/sockets.h"

#include <linux/rtnetlink.h>
#include <string.h>
#include <unistd.h>

/* A netlink message about one route, with room for its attributes. */
struct route_message {
    struct nlmsghdr header;
    struct rtmsg route;
    char attributes[1024];
};

static void add_attribute(struct route_message *message, unsigned short type, const void *value,
                          size_t size)
{
    struct rtattr *attribute = (struct rtattr *)((char *)message + message->header.nlmsg_len);
    *attribute = (struct rtattr){.rta_len = (unsigned short)RTA_LENGTH(size), .rta_type = type};
    memcpy(RTA_DATA(attribute), value, size);
    message->header.nlmsg_len += (uint32_t)RTA_SPACE(size);
}

/* Returns the length of the address in bits. */
static unsigned char add_end(struct route_message *message, const union hotfix_address *end,
                             unsigned short address_type, unsigned short port_type)
{
    if (end->any.sa_family == AF_INET) {
        add_attribute(message, address_type, &end->v4.sin_addr, sizeof end->v4.sin_addr);
        add_attribute(message, port_type, &end->v4.sin_port, sizeof end->v4.sin_port);
        return 32;
    }
    add_attribute(message, address_type, &end->v6.sin6_addr, sizeof end->v6.sin6_addr);
    add_attribute(message, port_type, &end->v6.sin6_port, sizeof end->v6.sin6_port);
    return 128;
}

/* Replaces the question by the answer, which the kernel has ready when send returns. */
static bool ask(struct route_message *message)
{
    int handle = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);
    if (handle < 0)
        return false;
    ssize_t size = send(handle, message, message->header.nlmsg_len, 0);
    if (size > 0)
        size = recv(handle, message, sizeof *message, 0);
    close(handle);
    return size > 0 && message->header.nlmsg_len <= (size_t)size;
}

/* False if the kernel says that there is none. */
static bool find_way_out(const union hotfix_address *source,
                         const union hotfix_address *destination, struct route *route)
{
    static const unsigned char protocol = IPPROTO_TCP;
    struct route_message message = {.header = {.nlmsg_len = NLMSG_SPACE(sizeof message.route),
                                               .nlmsg_type = RTM_GETROUTE,
                                               .nlmsg_flags = NLM_F_REQUEST},
                                    .route.rtm_family = (unsigned char)destination->any.sa_family};
    message.route.rtm_src_len = add_end(&message, source, RTA_SRC, HOTFIX_RTA_SPORT);
    message.route.rtm_dst_len = add_end(&message, destination, RTA_DST, HOTFIX_RTA_DPORT);
    add_attribute(&message, HOTFIX_RTA_IP_PROTO, &protocol, sizeof protocol);
    if (!ask(&message))
        return true;
    if (message.header.nlmsg_type != RTM_NEWROUTE)
        return false;
    route->is_local = message.route.rtm_type == RTN_LOCAL;
    size_t left = RTM_PAYLOAD(&message.header);
    for (struct rtattr *attribute = (struct rtattr *)message.attributes; RTA_OK(attribute, left);
         attribute = RTA_NEXT(attribute, left))
        if (attribute->rta_type == RTA_OIF)
            memcpy(&route->interface, RTA_DATA(attribute), sizeof route->interface);
    return true;
}

/* Only a socket meets all that btl/tcp's will, such as a VRF of the job's control group. So it
 * alone can say that there is no route. But it does not tell which way a route leads. */
struct route find_route(const union hotfix_address *source, const union hotfix_address *destination)
{
    union hotfix_address bound = *source;
    struct route route = {.error = rehearse_connecting(&bound, destination)};
    if (!route.error && bound.any.sa_family)
        find_way_out(&bound, destination, &route);
    return route;
}

struct route look_up_route(const union hotfix_address *source,
                           const union hotfix_address *destination)
{
    struct route route = {0};
    if (!source->any.sa_family || find_way_out(source, destination, &route))
        return route;
    return find_route(source, destination);
}
